import json

import pytest

from bridge.bot.channels.matrix_events import Event, content_for, incoming
from bridge.bot.mentions import mention

BOT, LIN = "@bot:office.test", "@lin:office.test"


def pill(user, name):
    return f'<a href="https://matrix.to/#/{user}">{name}</a>'


def heard(body, sender=LIN, **more):
    content = {"msgtype": "m.text", "body": body, **more}
    message = incoming(Event(type="m.room.message", event_id="$1", sender=sender, content=content), "!r", BOT)
    return message and (message.text, message.is_addressed)


@pytest.mark.parametrize(
    "content",
    [
        {"body": "小助手: 你好", "formatted_body": f"{pill(BOT, '小助手')}: 你好", "m.mentions": {"user_ids": [BOT]}},
        {"body": "@R&D bot 你好", "formatted_body": f"{pill('%40bot%3Aoffice.test', 'R&amp;D bot')} 你好"},
        {"body": f"{BOT} 你好"},
        {"body": "小助手 你好", "formatted_body": f'<a href="matrix:u/{BOT[1:]}?action=chat">小助手</a> 你好'},
        {
            "body": "小助手 你好",
            "formatted_body": f"<a rel='x' href='https://matrix.to/#/{BOT}' target=_blank>小助手</a> 你好",
        },
        {"body": f"> <{LIN}> Earlier\n{BOT} 你好", "m.relates_to": {"m.in_reply_to": {}}},
        {
            "body": f"> <{BOT}> Earlier\n\n你好",
            "m.relates_to": {"m.in_reply_to": {}},
            "m.mentions": {"user_ids": [BOT]},
        },
    ],
)
def test_each_clients_way_of_calling_on_the_bot_is_heard(content):
    assert heard(**content) == ("你好", True)


@pytest.mark.parametrize("relation", [{"rel_type": "m.thread"}, {"m.in_reply_to": {"event_id": "$1"}}])
def test_what_the_user_quotes_in_a_reply_or_a_thread_is_kept(relation):
    assert heard("> 合同第三条\n\n翻译一下", **{"m.relates_to": relation})[0] == "> 合同第三条\n\n翻译一下"


def test_a_mention_of_someone_else_is_kept_and_does_not_call_on_it():
    said = heard("Linux, Lin?", formatted_body=f"Linux, {pill(LIN, 'Lin')}?")
    assert said == (f"Linux, {mention(LIN, 'Lin')}?", False)


def test_the_bots_name_stays_where_it_is_an_ordinary_word():
    assert (
        heard("助手: 招聘行政助手，写启事", formatted_body=f"{pill(BOT, '助手')}: 招聘行政助手，写启事")[0]
        == "招聘行政助手，写启事"
    )


@pytest.mark.parametrize(
    "text", ["```json\n" + "[1,2]," * 660 + "\n```", "|a|b|\n|-:|-:|\n" + "|1|2|\n" * 660, "字" * 4000]
)
def test_the_longest_reply_fits_in_an_event(text):
    assert len(json.dumps(content_for(text), ensure_ascii=False).encode()) < 60_000


def test_its_own_messages_notices_and_edits_are_not_heard():
    assert heard("ai_chat Hi", sender=BOT) is None
    assert heard("ai_chat Hi", msgtype="m.notice") is None
    assert heard("* ai_chat Hi", **{"m.relates_to": {"rel_type": "m.replace"}}) is None


def test_a_reply_is_safe_html_with_pills():
    content = content_for(f"{mention(LIN)} **注意** <script>x</script>")
    assert content["formatted_body"].strip() == (
        f"<p>{pill(LIN, 'lin')} <strong>注意</strong> &lt;script&gt;x&lt;/script&gt;</p>"
    )
    assert (content["body"], content["m.mentions"]) == ("lin **注意** <script>x</script>", {"user_ids": [LIN]})
