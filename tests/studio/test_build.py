import gzip
import json
import re

from rulewright.studio import packages
from rulewright.studio.site import site as built


def test_the_download_is_at_most_ten_megabytes(site):
    assert sum(len(gzip.compress(data, 1)) for data in site.values()) <= 10_000_000


def test_a_second_build_repeats_no_step(site):
    steps = []
    assert built(steps.append) == site
    assert steps == []


def test_every_package_is_pinned_and_has_its_licence(site):
    pinned = re.findall(r"^(\S+)==(\S+)", packages.CONSTRAINTS.read_text(), re.MULTILINE)
    fetched = {path.stem for path in packages.wheels(print).glob("*.dist-info")}
    assert fetched <= {f"{name.replace('-', '_')}-{version}" for name, version in pinned}
    licences = site["licences.txt"].decode()
    for name in (*fetched, "@codemirror/view", "preact", "Pyodide"):
        assert re.search(rf"^{name}.*\n=+\n\n\n?.*\w.*\n", licences, re.MULTILINE), name
    assert not re.search(r"=\n{4}", licences)


def test_the_lock_file_names_no_registry():
    locked = json.loads((packages.WEB / "package-lock.json").read_bytes())["packages"]
    assert all("integrity" in e and "resolved" not in e for name, e in locked.items() if name)


def test_without_npm_the_command_says_what_to_install(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    run = cli("studio", "-o", tmp_path / "site")
    assert run.code == 1 and "`npm` is not installed" in run.err and "nodejs.org" in run.err


def test_another_page_is_never_written_over(cli, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "some other page" in cli("studio", "-o", tmp_path).err
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_site_can_open_on_its_own_ruleset(site, cli, visit, site_folder, address, examples):
    assert cli("studio", examples / "lantern.rules", "-o", site_folder.with_name("own")).code == 0
    assert "Lantern" in visit(address.replace("/path/", "/own/")).title.inner_text()
