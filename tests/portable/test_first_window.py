import platform
import threading

import pytest

from bridge.portable.single_instance import OpenElsewhere, SingleInstance


def test_a_second_launch_calls_the_first_forward_but_a_colleague_is_told_who_has_it(tmp_path, monkeypatch):
    first, called = SingleInstance(tmp_path), threading.Event()
    monkeypatch.setattr(platform, "node", lambda: "财务-01")
    assert (first.claim(), SingleInstance(tmp_path).claim()) == (True, False)
    first.when_wanted(called.set)
    assert called.wait(30)

    monkeypatch.setattr(platform, "node", lambda: "财务-02")
    with pytest.raises(OpenElsewhere, match="财务-01"):
        SingleInstance(tmp_path).claim()
