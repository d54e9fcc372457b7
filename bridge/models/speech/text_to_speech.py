"""The system's own voices. Text reaches them as data, never as part of a command line or a script."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import groupby

from bridge.job import Job
from bridge.language import Language, Text
from bridge.models.speech import errors
from bridge.program import users_environment
from bridge.render.structure import Block, Listing, Paragraph, Quote, Spans, Table, blocks_of
from bridge.stoppable import communicate

_NAMES = {"en": Text("English", "英文"), "zh": Text("Chinese", "中文")}
_ESPEAK_VOICES = {"en": "en-us", "zh": "cmn-latn-pinyin"}  # Plain cmn reads out the tones' numbers.
_SAY_VOICE = re.compile(r"(.+?) +([a-z]{2}_\w+) +#")
_POLL_SECONDS = 0.05
_CHINESE = re.compile("[\u3400-\u9fff]")
_WORD = re.compile("[A-Za-z]+")
_ADDRESS = re.compile(r"https?://[!-~]+")
# `say` and espeak-ng take [[…]] and control characters as commands.
_UNSPOKEN = re.compile(r"[\[\]\x00-\x1f☐☑]")


def read_aloud(markdown: str, usual: Language, job: Job) -> None:
    """Speak the text, and return when it has all been said."""
    if not (script := script_of(markdown, usual)):
        raise errors.NothingToSay
    speak = {"win32": _sapi, "darwin": _say}.get(sys.platform, _espeak)
    for language, text in script:
        job.check()
        speak(text, language, job)


def _sapi(text: str, language: Language, job: Job) -> None:
    """Speak through the .NET that the window runs on, since a locked-down PC's PowerShell may not load SAPI."""
    import_module("clr").AddReference(
        "System.Speech, Version=4.0.0.0, Culture=neutral, PublicKeyToken=31bf3856ad364e35"
    )
    synthesizer = import_module("System.Speech.Synthesis").SpeechSynthesizer()
    try:
        voices = [synthesizer.Voice, *(one.VoiceInfo for one in synthesizer.GetInstalledVoices() if one.Enabled)]
        synthesizer.SelectVoice(_choose_voice([(voice.Name, voice.Culture.Name) for voice in voices], language))
        synthesizer.SetOutputToDefaultAudioDevice()
        prompt = synthesizer.SpeakAsync(text)
        try:
            while not prompt.IsCompleted:
                job.sleep(_POLL_SECONDS)
        finally:
            synthesizer.SpeakAsyncCancelAll()
    except import_module("System").Exception as error:
        raise errors.CannotSpeak(reason=error.Message) from None
    finally:
        synthesizer.Dispose()


def _say(text: str, language: Language, job: Job) -> None:
    listing = subprocess.run(["/usr/bin/say", "-v", "?"], capture_output=True, encoding="utf-8").stdout
    # The list begins with joke voices.
    voices = sorted(_SAY_VOICE.findall(listing), key=lambda voice: not voice[0].startswith(("Samantha", "Ting")))
    _run(["/usr/bin/say", "-v", _choose_voice(voices, language), "-f", "-"], text, job)


def _espeak(text: str, language: Language, job: Job) -> None:
    if not (program := shutil.which("espeak-ng")):
        raise errors.NoSystemVoice(language=_NAMES[language])
    _run([program, "-b", "1", "-v", _ESPEAK_VOICES[language], "--stdin"], text, job)


def _choose_voice(voices: Sequence[tuple[str, str]], language: Language) -> str:
    """Choose among pairs of name and locale. Mandarin is preferred to Cantonese."""
    fitting = [(name, locale) for name, locale in voices if locale.startswith(language)]
    if not fitting:
        raise errors.NoSystemVoice(language=_NAMES[language])
    return min(fitting, key=lambda voice: voice[1].endswith("HK"))[0]


def _run(command: list[str], text: str, job: Job) -> None:
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, env=users_environment(), stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe)
    _, stderr = communicate(process, f"{text}\n".encode(), job)
    # With no sound device, espeak-ng says so and still exits with 0.
    if process.returncode or re.search(b"(?m)^error", stderr):
        raise errors.CannotSpeak(reason=stderr.decode(errors="replace").strip().rpartition("\n")[2])


def script_of(markdown: str, usual: Language) -> list[tuple[Language, str]]:
    """The reply's words without marks or code, in runs of one language.

    A line with no words, such as a row of figures, is in the language of the line before it.
    """
    lines = [line for line in _lines(blocks_of(markdown)) if any(map(str.isalnum, line))]
    language = next(filter(None, map(_language_of, lines)), usual)
    marked = [(language := _language_of(line) or language, line) for line in lines]
    return [(spoken, "\n\n".join(line for _, line in run)) for spoken, run in groupby(marked, lambda one: one[0])]


def _language_of(line: str) -> Language | None:
    """A Chinese voice can say English words, and an English one can't say Chinese."""
    if _CHINESE.search(line):
        return "zh"
    return "en" if _WORD.search(line) else None


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph(spans=spans):
                yield _words(spans)
            case Listing(items=items):
                yield from (line for item in items for line in _lines(item))
            case Quote(blocks=quoted):
                yield from _lines(quoted)
            case Table(rows=rows):
                yield from (", ".join(filter(None, map(_words, row))) for row in rows)


def _words(spans: Spans) -> str:
    text = "".join(span.text for span in spans if not span.picture)
    return " ".join(_UNSPOKEN.sub(" ", _ADDRESS.sub("", text)).split())
