import pytest

from bridge.settings.encrypted_keys import EncryptedKeys, KeysLocked, ShortPassphrase, WrongPassphrase
from bridge.settings.keys import KeyFileDamaged

pytestmark = pytest.mark.costly

ONE, OTHER = "https://one.example/v1", "https://other.example/v1"


@pytest.fixture
def sealed(tmp_path):
    keys = EncryptedKeys(tmp_path)
    keys.set(ONE, "sk-one")
    keys.enter("四点喝茶 tea 4")
    return EncryptedKeys(tmp_path)


def test_without_a_passphrase_a_key_lasts_one_run_and_touches_no_disk(tmp_path):
    keys = EncryptedKeys(tmp_path)
    keys.set(ONE, "sk-one")
    with pytest.raises(ShortPassphrase):
        keys.enter("1234")
    assert (keys.get(ONE), EncryptedKeys(tmp_path).get(ONE), list(tmp_path.iterdir())) == ("sk-one", "", [])


def test_only_the_passphrase_opens_a_key_and_only_its_own_host_needs_it(sealed):
    assert (b"sk-one" in sealed.sealed_file.read_bytes(), sealed.get(OTHER)) == (False, "")
    with pytest.raises(WrongPassphrase):
        sealed.enter("another one")
    with pytest.raises(KeysLocked):
        sealed.get(ONE)
    sealed.enter("四点喝茶 tea ４")
    assert sealed.get(ONE) == "sk-one"


def test_a_key_typed_while_locked_joins_the_others_and_one_can_be_forgotten(sealed, tmp_path, monkeypatch):
    sealed.set(OTHER, "sk-other")
    sealed.enter("四点喝茶 tea 4")
    monkeypatch.setenv("DESKHAND_PASSPHRASE", "四点喝茶 tea 4")
    later = EncryptedKeys(tmp_path)
    assert (later.get(ONE), later.get(OTHER)) == ("sk-one", "sk-other")
    later.set(ONE, "")
    assert (sealed.get(ONE), sealed.get(OTHER)) == ("", "sk-other")


def test_plain_keys_that_were_copied_in_go_under_the_passphrase(sealed):
    sealed.file.write_text('{"one.example": "sk-older", "other.example": "sk-other"}')
    sealed.enter("四点喝茶 tea 4")
    assert (sealed.get(ONE), sealed.get(OTHER), sealed.file.exists()) == ("sk-one", "sk-other", False)


def test_a_damaged_file_or_a_forgotten_passphrase_loses_no_bytes(sealed, tmp_path):
    sealed.sealed_file.write_text("{")
    with pytest.raises(KeyFileDamaged):
        sealed.enter("a new passphrase")
    sealed.start_over()
    assert (sealed.seal, [file.read_text() for file in tmp_path.iterdir()]) == ("none", ["{"])
