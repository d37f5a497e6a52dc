"""A real kernel, sent the messages that Lab sends, does not grow as an explorer is used."""

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

# A leaked picture is 50 kB and a leaked canvas over 2 MB, so either would pass this many times.
SLACK_BYTES = 5e6
SHOW = "from linklab import explore\nexplore.slope()"


class Kernel:
    def __init__(self, manager, client):
        self.client = client
        self.process = psutil.Process(manager.provisioner.pid)

    def send(self, kind, content, **metadata):
        """The messages that the kernel publishes in answer."""
        request = self.client.session.msg(kind, content, metadata=metadata)
        self.client.shell_channel.send(request)
        answers = []
        while not answers or answers[-1]["content"].get("execution_state") != "idle":
            message = self.client.get_iopub_msg(timeout=120)
            assert message["msg_type"] != "error", message["content"]
            if message["parent_header"].get("msg_id") == request["msg_id"]:
                answers.append(message)
        return answers

    def run(self, code, cell):
        return self.send("execute_request", {"code": code, "silent": False}, cellId=cell)

    def move(self, slider, value):
        """Whether a new picture came back."""
        update = {"method": "update", "state": {"value": value}}
        answers = self.send("comm_msg", {"comm_id": slider, "data": update})
        return any(message["buffers"] for message in answers)

    def memory(self):
        return self.process.memory_info().rss


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    yield Kernel(manager, client)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def widgets(messages, kind):
    return [message["content"]["comm_id"] for message in messages if message["msg_type"] == kind]


def first_slider(messages):
    return next(
        message["content"]["comm_id"]
        for message in messages
        if message["msg_type"] == "comm_open"
        and message["content"]["data"]["state"]["_model_name"] == "FloatSliderModel"
    )


def test_a_thousand_moves_leave_the_kernel_as_large_as_it_was(kernel):
    slider = first_slider(kernel.run(SHOW, "moves"))
    sizes = []
    for moves in (50, 1000):
        assert all(kernel.move(slider, 0.1 + step % 50 / 100) for step in range(moves))
        sizes.append(kernel.memory())
    assert sizes[1] - sizes[0] < SLACK_BYTES


def test_running_a_cell_again_and_again_leaves_it_as_large_as_it_was(kernel):
    sizes = []
    for runs in (10, 40):
        for _ in range(runs):
            kernel.run(SHOW, "again")
        sizes.append(kernel.memory())
    assert sizes[1] - sizes[0] < SLACK_BYTES


def test_a_rerun_closes_all_of_its_cells_old_widgets_and_no_others(kernel):
    twice = f"{SHOW}\ndisplay(explore.slope(), explore.slope(p=0.2))"
    neighbour, first = kernel.run(SHOW, "neighbour"), kernel.run(twice, "twice")
    assert not widgets(first, "comm_close")
    second = kernel.run(twice, "twice")
    assert sorted(widgets(second, "comm_close")) == sorted(widgets(first, "comm_open"))
    assert kernel.move(first_slider(neighbour), 0.3)
    assert kernel.move(first_slider(second), 0.3)
