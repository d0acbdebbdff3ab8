import functools

import pytest

pytest.register_assert_rewrite("harness", "layers", "locks", "sql")

import harness  # noqa: E402  (its asserts are rewritten only if it is imported after the call above)


def jdks_for(test):
    """The two newest share the tests, to save time: the runtime's get the older, which more people run."""
    jdks = sorted(harness.all_jdks(), key=lambda jdk: jdk.version)
    if len(jdks) > 3:
        del jdks[-1 if test.get_closest_marker("jvm_bound") else -2]
    return jdks


def pytest_generate_tests(metafunc):
    if "jdk" in metafunc.fixturenames:
        metafunc.parametrize("jdk", jdks_for(metafunc.definition), ids=lambda jdk: f"jdk{jdk.version}")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.get_closest_marker("starts_first") is None)


def pytest_runtest_setup(item):
    if harness.IS_SANITIZED and item.get_closest_marker("jvm_bound"):
        pytest.skip("the sanitizers cannot see into the JVM")


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """program(name) compiles tests/programs/<name> once and gives its folder of classes."""

    @functools.lru_cache(maxsize=None)
    def compiled(name, **options):
        return harness.compile_java(harness.PROGRAMS / name, tmp_path_factory.mktemp("classes"), **options)

    return compiled


@pytest.fixture(scope="session")
def hello(program):
    """The classes of a small program by entry name: app/Main extends lib/Greeter."""
    return harness.files_under(program("hello"))


@pytest.fixture
def hello_jar(hello, tmp_path):
    return harness.make_jar(tmp_path / "in.jar", hello, {"Main-Class": "app.Main"})
