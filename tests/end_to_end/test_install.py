"""Each way to install Boardyard, in a new environment outside the checkout. These need the network."""

import platform
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

import boardyard
from tests.labs import RunningLab, clean_environment

ROOT = Path(__file__).resolve().parents[2]
UV = (sys.executable, "-m", "uv", "--quiet")

pytestmark = pytest.mark.timeout(1200)


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, env=clean_environment(), check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the sources as they are now, committed or not, with nothing built."""
    folder = tmp_path_factory.mktemp("repository")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=tests", "-c", "user.email=tests@localhost", "-c", "commit.gpgsign=false")
    for action in (
        ["init", "--quiet"],
        ["add", "."],
        ["commit", "--quiet", "--no-verify", "--message=Sources"],
    ):
        run("git", *author, *action, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """uv builds the sdist, then the wheel from nothing but that sdist, so this vouches for both."""
    folder = tmp_path_factory.mktemp("distributions")
    run(*UV, "build", "--python", sys.executable, "--out-dir", folder, cwd=repository)
    assert len(list(folder.glob("*.tar.gz"))) == 1
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture
def environment(tmp_path):
    """The `bin` folder of a new environment, which is removed afterwards because it is large."""
    run(*UV, "venv", "--python", sys.executable, "environment", cwd=tmp_path)
    yield tmp_path / "environment/bin"
    shutil.rmtree(tmp_path / "environment")


def install(environment, requirement):
    run(*UV, "pip", "install", "--python", environment / "python", requirement, cwd=environment)


def check_the_demo(environment, folder, built_in=None):
    with RunningLab(folder / "home", "--demo", command=[environment / "boardyard"], cwd=folder) as lab:
        lab.wait_for("The first experiment")
        client = boardyard.connect(lab.url, lab.token)
        (first,) = client.experiments(10)
        results = client.experiment(first.id).results()
        assert results.state == "passed", lab.output
        for each in results.runs:
            assert each.metrics["energy"].value > 0
            assert "power" in [trace.name for trace in each.traces]

        with httpx.Client(base_url=lab.url, headers={"Authorization": f"Bearer {lab.token}"}) as browser:
            page = browser.get("/").raise_for_status().text
            script = browser.get(re.search(r'<script[^>]* src="([^"]+)"', page)[1]).raise_for_status()
        assert "javascript" in script.headers["content-type"]

        if built_in:
            command = [environment / "boardyard", "run", *built_in, "--wait"]
            done = subprocess.run(command, env=lab.env, cwd=folder, capture_output=True, text=True)
            assert (done.returncode, "Build passed" in done.stderr) == (0, True), done.stderr + done.stdout


def test_the_wheel_is_for_this_processor_and_holds_no_debris(wheel):
    assert wheel.name.endswith(f"-py3-none-linux_{platform.machine()}.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert not [name for name in names if re.search(r"node_modules|/target/|__pycache__|^tests/|^tools/|\.o$", name)]


def test_the_wheel_holds_every_source_of_the_workloads(wheel, repository):
    sources = subprocess.check_output(["git", "ls-files", "device-sw"], cwd=repository, text=True).splitlines()
    assert "device-sw/transkernel/workload.yaml" in sources
    assert {f"boardyard/_data/{name}" for name in sources} <= {*zipfile.ZipFile(wheel).namelist()}


def test_the_wheel_runs_the_demo_and_builds_a_workload(wheel, environment, tmp_path):
    install(environment, f"boardyard[server] @ {wheel.as_uri()}")

    check_the_demo(environment, tmp_path, ["calibration/meter", "--set=phase_ms=20", "--set=bursts=1"])


def test_pip_installs_from_git_and_that_runs_the_demo(repository, environment, tmp_path):
    install(environment, "pip")
    requirement = f"boardyard[server] @ git+{repository.as_uri()}"
    run(environment / "pip", "install", "--quiet", "--no-compile", requirement, cwd=tmp_path)

    check_the_demo(environment, tmp_path)


def test_without_the_server_extra_it_is_a_client(wheel, environment, lab, tmp_path):
    install(environment, wheel)

    def command(*arguments):
        return subprocess.run(
            [environment / "boardyard", *arguments], env=lab.env, cwd=tmp_path, capture_output=True, text=True
        )

    (tmp_path / "hello.yaml").write_text("name: hello\nworkload: {run: echo hello}\n")
    assert command("run", "hello.yaml", "--wait").returncode == 0
    assert command("agent", "--help").returncode == 0
    refusal = command("up")
    assert refusal.returncode == 2
    assert '"server"' in refusal.stderr
