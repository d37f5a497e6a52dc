from . import data as data
from . import explore as explore
from .exercises import Case as Case
from .exercises import Choices as Choices
from .exercises import Function as Function
from .exercises import Question as Question
from .exercises import check as check
from .exercises import seal as seal
