"""Functions of Debian's armhf kernel give the same results, and leave the same memory, translated as native."""

import pytest

from transkernel.kernel import debian_kernel
from transkernel.machine import MODES

from .kernel_calls import Native, Translated
from .kernel_jobs import JOBS, heap_after


@pytest.fixture(scope="module")
def native():
    return Native(debian_kernel())


@pytest.fixture(scope="module", params=MODES)
def translated(request, firmware):
    return Translated(debian_kernel(), firmware, request.param)


@pytest.mark.parametrize("job", JOBS)
def test_a_job(native, translated, job):
    same = heap_after(job, translated) == heap_after(job, native)
    assert same
