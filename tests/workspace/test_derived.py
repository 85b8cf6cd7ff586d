import pytest

from coachlight.risk.explanation import Step
from coachlight.workspace.workspace import Workspace


def test_results_are_kept_under_any_name(workspace):
    derived = workspace.derived
    for name in ("risk/dropout", "../up", "größe 1.zip"):
        derived.save(name, name)
    assert [derived.load(name) for name in derived.names()] == ["../up", "größe 1.zip", "risk/dropout"]
    derived.remove("../up")
    assert (derived.exists("../up"), derived.load("../up"), derived.exists("risk/dropout")) == (False, None, True)
    derived.clear()
    assert derived.names() == []


@pytest.mark.parametrize("damage", [lambda file: file[:-30], lambda file: file.replace(b"0.25", b"0.75")])
def test_a_damaged_result_is_to_be_rebuilt(workspace, damage):
    workspace.derived.save("risk", 0.25)
    (path,) = workspace.derived.folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert workspace.derived.load("risk") is None


def test_a_failed_or_killed_save_keeps_the_earlier_result(workspace, spawn):
    workspace.derived.save("risk", 0.25)
    with pytest.raises(TypeError):
        workspace.derived.save("risk", object())
    assert spawn("os.fsync = die; workspace.derived.save('risk', 0.75)").wait() == 9
    assert Workspace.open(workspace.folder).derived.load("risk") == 0.25
    assert len(list(workspace.derived.folder.iterdir())) == 1


def test_fields_that_are_not_wanted_are_left_unread(workspace):
    workspace.derived.save("step", [Step("Silent", 0.25, "days")])
    assert workspace.derived.load("step", without=["Step.effect", "Other.label"]) == [Step("Silent", None, "days")]
