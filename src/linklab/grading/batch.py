"""Grade a class: read and record on this thread, while forks run notebooks on every core."""

import contextlib
import fnmatch
import hashlib
import importlib.metadata
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.utils import find_all_files
from tqdm import tqdm

from linklab.grading.attempt import Attempt, Marker, read_attempt, supporting
from linklab.grading.confined import ConfinedMarker
from linklab.grading.copies import keep_copy, last_on_time
from linklab.grading.folders import Folders, course_lock, set_permissions
from linklab.grading.ledger import Ledger
from linklab.grading.master import Master, load_masters, source_folder
from linklab.grading.record import Record, read_record
from linklab.grading.recorder import Recorder
from linklab.grading.register import register
from linklab.grading.sandbox.process import SandboxError, WarmProcess, can_confine
from linklab.grading.settings import Linklab
from linklab.grading.submitted import Held, content_hash
from linklab.grading.times import submission_time
from linklab.grading.unconfined import KernelMarker


@dataclass(frozen=True)
class _Job:
    student: str
    #: The latest copy and, if that is late, the last one on time.
    copies: list[Path]
    content: str
    fingerprint: str


def grade_class(converter: Autograde, assignment: str) -> Counter[str]:
    """Grade what has changed, as `converter` is configured. Returns a count of each status."""
    coursedir = converter.coursedir
    settings = Linklab(config=converter.config)
    if not can_confine() and not settings.allow_unconfined:
        raise ValueError(
            "This system cannot confine students' code: that needs Linux 5.13 or later, with "
            "Landlock. To run their code with your own rights all the same, set "
            "c.Linklab.allow_unconfined = True in nbgrader_config.py."
        )
    with course_lock(coursedir), Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
        return _Batch(converter, assignment, settings, gradebook).run()


class _Batch:
    def __init__(
        self, converter: Autograde, assignment: str, settings: Linklab, gradebook: Gradebook
    ) -> None:
        self.converter, self.settings, self.gradebook = converter, settings, gradebook
        self.coursedir = coursedir = converter.coursedir
        self.folders = Folders(coursedir, assignment)
        source = source_folder(coursedir, assignment)
        self.notebook_names = [path.name for path in source.glob("*.ipynb")]
        if not self.notebook_names:
            raise ValueError(
                f"There is no assignment called {assignment!r}: {source} has no notebook."
            )
        own = converter.exclude_overwriting.get(assignment, [])
        listed = {
            path.relative_to(source).as_posix(): path
            for path in map(Path, find_all_files(str(source), coursedir.ignore))
        }
        self.all_course_files = supporting(listed)
        self.course_files = {n: path for n, path in self.all_course_files.items() if n not in own}
        # What every mark depends on. Reading the masters is left until one is needed.
        config = converter.config
        basis = [importlib.metadata.version("linklab"), coursedir.notebook_id, own]
        basis += [config.Linklab, config.LateSubmissionPlugin, config.AssignLatePenalties]
        self.basis = hashlib.sha256(repr(basis).encode())
        for name, path in sorted(listed.items()):
            self.basis.update(os.fsencode(name) + path.read_bytes())

    def run(self) -> Counter[str]:
        students = self.folders.selected(self.coursedir.submitted_directory)
        self.gradebook.update_or_create_assignment(self.folders.assignment)
        ledger = Ledger(self.gradebook, self.folders.assignment)
        jobs = [job for student in students if (job := self._plan(student, ledger))]
        statuses = Counter({"unchanged": len(students) - len(jobs)})
        if jobs:
            graded = tqdm(self._grade(jobs), "Grading", len(jobs), disable=None, leave=False)
            statuses.update(record.status for record in graded)
        return +statuses

    def _plan(self, student: str, ledger: Ledger) -> _Job | None:
        latest, due = self.folders.submitted(student), ledger.due_for(student)
        copies = [latest]
        with contextlib.suppress(Held, OSError):  # Reading it for grading reports the fault.
            if due and (moment := submission_time(latest)):
                if moment <= due:
                    keep_copy(self.folders, student, latest)
                elif self.settings.late_copy != "latest":
                    copies += filter(None, [last_on_time(self.folders, student, due)])
        hashes = [content_hash(folder, self.coursedir.ignore) for folder in copies]
        fingerprint = self.basis.copy()
        fingerprint.update(repr((hashes, due)).encode())
        record = read_record(self.folders.autograded(student))
        if (
            record
            and student in ledger.submissions
            and record.fingerprint == fingerprint.hexdigest()
        ):
            if record.status == "held" and not record.accepted:
                self.converter.log.warning("%s is still held. %s", student, " ".join(record.notes))
            if not self.converter.force:
                return None
        return _Job(student, copies, hashes[0], fingerprint.hexdigest())

    def _grade(self, jobs: Sequence[_Job]) -> Iterator[Record]:
        cores = len(os.sched_getaffinity(0)) if can_confine() else 1
        # One more than the cores, so that none idles while a thread judges or a cell sleeps.
        with ThreadPoolExecutor(cores + can_confine()) as pool, contextlib.ExitStack() as stack:
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
            masters, markers = self._prepare(stack)
            ledger = Ledger(self.gradebook, self.folders.assignment)
            recorder = Recorder(self.folders, ledger, self.settings)
            running: dict[Future[list[Attempt]], _Job] = {}
            for position, job in enumerate(jobs, 1):
                if not self.converter.create_student and job.student not in ledger.students:
                    self.converter.log.error("%s is not in the gradebook: not graded.", job.student)
                else:
                    running[self._start(job, masters, markers, pool)] = job
                # A short queue keeps memory flat, however large the class.
                while len(running) > (3 * cores if position < len(jobs) else 0):
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        yield self._finish(running.pop(future), future, masters, recorder)

    def _prepare(self, stack: contextlib.ExitStack) -> tuple[list[Master], list[Marker]]:
        assignment, warm = self.folders.assignment, None
        if can_confine():
            source = source_folder(self.coursedir, assignment)
            secrets = [Path(self.coursedir.root), source, self.folders.submitted(".")]
            warm = stack.enter_context(contextlib.closing(WarmProcess(secrets)))
        masters = load_masters(self.coursedir, assignment)
        register(self.gradebook, self.coursedir, assignment, masters)
        masters = [
            each for each in masters if fnmatch.fnmatch(each.name, self.coursedir.notebook_id)
        ]
        if not masters:
            raise ValueError(f"No notebook of {assignment} that was asked for has a graded cell.")
        return masters, [
            ConfinedMarker(warm, self.settings, master, self.all_course_files)
            if warm
            else KernelMarker(self.settings, master)
            for master in masters
        ]

    def _start(
        self, job: _Job, masters: list[Master], markers: list[Marker], pool: ThreadPoolExecutor
    ) -> Future[list[Attempt]]:
        self.converter.notebooks = [str(job.copies[0] / master.path.name) for master in masters]
        self.converter.run_pre_convert_hook()
        attempts = []
        for folder in job.copies:
            try:
                attempts.append(
                    read_attempt(
                        folder,
                        masters,
                        self.notebook_names,
                        self.course_files,
                        self.coursedir.ignore,
                    )
                )
            except Exception as fault:
                failed: Future[list[Attempt]] = Future()
                earlier = Held(f"A late copy followed one on time, kept in {folder}. {fault}")
                failed.set_exception(earlier if attempts else fault)
                return failed
        return pool.submit(_mark, attempts, markers)

    def _finish(
        self, job: _Job, future: Future[list[Attempt]], masters: list[Master], recorder: Recorder
    ) -> Record:
        fault = future.exception()
        if isinstance(fault, SandboxError):
            raise fault
        if fault is None:
            record = recorder.graded(job.student, future.result(), job.content, job.fingerprint)
        elif isinstance(fault, Held):
            record = recorder.held(job.student, masters, str(fault), job.content, job.fingerprint)
        else:
            self.converter.log.debug("Grading %s failed", job.student, exc_info=fault)
            # Without a fingerprint it is tried again next time: the fault may pass.
            record = recorder.held(
                job.student, masters, f"Grading failed: {fault!r}.", job.content, ""
            )
        if record.status != "graded":
            self.converter.log.warning(
                "%s is %s. %s", job.student, record.status, " ".join(record.notes)
            )
        for key in record.stale_overrides:
            self.converter.log.warning("%s changed %s after its manual mark.", job.student, key)
        set_permissions(self.converter, self.folders.assignment, job.student)
        self.converter.notebooks = [str(job.copies[0] / master.path.name) for master in masters]
        self.converter.run_post_convert_hook()
        return record


def _mark(attempts: list[Attempt], markers: Sequence[Marker]) -> list[Attempt]:
    for attempt in attempts:
        pairs = zip(markers, attempt.notebooks, strict=True)
        attempt.marked = [marker.mark(notebook, attempt.files) for marker, notebook in pairs]
    return attempts
