import pytest
from harness import PROGRAMS, prfinstrument

pytest.register_assert_rewrite("runtime_harness")

from runtime_harness import Application  # noqa: E402  (see ../conftest.py)


@pytest.fixture(scope="session")
def traced_runtime_programs(program, tmp_path_factory):
    out = tmp_path_factory.mktemp("traced") / "classes"
    prfinstrument(
        program("runtime"), out, "-c", PROGRAMS / "runtime/userprf.cfg", "--constructors", "--strict"
    )
    return out


@pytest.fixture
def app(jdk, traced_runtime_programs, tmp_path):
    """The rewritten tests/programs/runtime, to run in the test's folder."""
    return Application(jdk, traced_runtime_programs, tmp_path)
