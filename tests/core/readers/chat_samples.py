"""One conversation, as many apps and languages write it, and texts that only look like a chat."""

import json
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

WORDS = ["are you coming to the pond", "Yes, at 10:30 I think.", "note: bring bread", "ok", "The heron is back!"]
NAMES = ["Ann Lee", "Bo Chen", "Ann Lee", "Zoë Marsh"]


class Message(NamedTuple):
    name: str
    text: str
    at: datetime


def conversation(count=30, names=NAMES, start=datetime(2026, 3, 1, 9, 15, tzinfo=UTC), minutes=11):
    return [
        Message(names[n % len(names)], WORDS[n % len(WORDS)], start + timedelta(minutes=minutes * n))
        for n in range(count)
    ]


def written(template, messages, opening="", closing=""):
    """Write the conversation with a template, which takes {name}, {text}, {epoch} and strftime codes."""
    rows = (one.at.strftime(template).format(epoch=int(one.at.timestamp()), **one._asdict()) for one in messages)
    return opening + "".join(rows) + closing


def records(make, wrap=lambda records: records):
    return lambda messages: json.dumps(wrap([make(one) for one in messages]))


def log(template, opening="", closing=""):
    return lambda messages: written(template, messages, opening, closing)


def page(template):
    return log(template, "<html><head><title>Family</title></head><body><h1>Our chat</h1>", "</body></html>")


def millis(message):
    return int(message.at.timestamp() * 1000)


DATED = {
    "iMessage": log("%b %d, %Y  %-I:%M:%S %p\n{name}\n{text}\n\n"),
    "iMessage with receipts": log("%b %d, %Y %I:%M:%S %p (Read by you after 2 minutes)\n{name}\n{text}\n\n"),
    "LINE": log(
        "%H:%M\t{name}\t{text}\n", "[LINE] Chat history in Family\nSaved on: 02/03/2026, 10:00\n\nSun, 01/03/2026\n"
    ),
    "LINE in Japanese": log(
        "%-H:%M\t{name}\t{text}\n", "[LINE] 家族のトーク履歴\n保存日時：2026/03/02 10:00\n\n2026/03/01(日)\n"
    ),
    "LINE on a computer": log("%H:%M {name} {text}\n", "2026.03.01 Sunday\n"),
    "Signal": log("From: {name} (+447700900123)\nType: incoming\nSent: %a, %-d %b %Y %H:%M:%S +0000\n\n{text}\n\n"),
    "Signal in German": log("Von: {name}\nGesendet: %d.%m.%Y %H:%M\n\n{text}\n\n"),
    "fields in Swahili": log("Mtumaji: {name}\nTarehe: %d/%m/%Y %H:%M\n\n{text}\n\n"),
    "YAML": log("- sender: {name}\n  time: %Y-%m-%d %H:%M\n  text: {text}\n"),
    "plain log": log("%Y-%m-%d %H:%M:%S {name}: {text}\n"),
    "ISO log": log("[%Y-%m-%dT%H:%M:%S.000Z] {name}: {text}\n"),
    "log with bars": log("%Y-%m-%d %H:%M | {name} | {text}\n"),
    "log with dashes": log("%d %b %Y %H:%M - {name} - {text}\n"),
    "log with spaces": log("%Y-%m-%d %H:%M:%S {name} {text}\n"),
    "log in Markdown": log("**{name}** (%Y-%m-%d %H:%M): {text}\n\n"),
    "stamp last": log("{name}: {text} (%d/%m/%Y %H:%M)\n"),
    "stamp above a label": log("%d.%m.%Y %H:%M\n{name}: {text}\n\n"),
    "signature below": log("{text}\n{name}, %d/%m/%Y %H:%M\n\n"),
    "KakaoTalk": log(
        "2026년 3월 1일 %H:%M, {name} : {text}\n", "가족 님과 카카오톡 대화\n저장한 날짜 : 2026년 3월 2일 오후 1:00\n\n"
    ),
    "KakaoTalk in English": log("%B %-d, %Y at %-I:%M %p, {name} : {text}\n"),
    "KakaoTalk on a computer": lambda messages: (
        written("[{name}] [%p %-I:%M] {text}\n", messages, "--------------- 2026년 3월 1일 일요일 ---------------\n")
        .replace("AM", "오전")
        .replace("PM", "오후")
    ),
    "WeChat": log("{name} %Y-%m-%d %H:%M:%S\n{text}\n\n"),
    "QQ": log("%Y-%m-%d %-H:%M:%S {name}(10001234)\n{text}\n\n"),
    "Chinese": log("%Y年%-m月%-d日 %H:%M {name}：{text}\n"),
    "Telegram, copied": log("{name}, [%d.%m.%Y %H:%M]\n{text}\n\n"),
    "Discord, copied": log("{name} — %d/%m/%Y %H:%M\n{text}\n"),
    "Google Chat, copied": log("{name}\n%A, %B %-d, %Y at %-I:%M %p\n{text}\n\n"),
    "Element": log("%a, %b %-d, %Y, %H:%M:%S - {name}: {text}\n"),
    "French": log("dimanche 1 mars 2026 à %Hh%M - {name} : {text}\n"),
    "Spanish": log("1 de marzo de 2026, %H:%M\n{name}\n{text}\n\n"),
    "Russian": log("{name} (1 марта 2026 г. в %H:%M):\n{text}\n\n"),
    "Finnish": log("1.3.2026 klo %H.%M {name}: {text}\n"),
    "Hindi": log("1 मार्च 2026, %H:%M {name}: {text}\n"),
    "Hungarian": log("2026. márc. 1. %H:%M {name}: {text}\n"),
    "numbered rows": log("%j. [%Y-%m-%d %H:%M] {name}: {text}\n"),
    "quoted replies": log("On %d %b %Y, at %H:%M, {name} wrote:\n{text}\n\n"),
    "digits alone": log("%Y%m%dT%H%M%S {name}: {text}\n"),
    "Arabic digits": lambda messages: "".join(
        f"{one.at:%Y-%m-%d %H:%M}".translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")) + f" {one.name}: {one.text}\n"
        for one in messages
    ),
    "names in the text column": log('%Y-%m-%d %H:%M,"{name}: {text}"\n', "time,message\n"),
    "JSON strings": records(lambda one: f"{one.at:%Y-%m-%d %H:%M} {one.name}: {one.text}"),
    "Apple's times": records(lambda one: {"date": one.at.timestamp() - 978307200, "from": one.name, "text": one.text}),
    "XML": log('<message sender="{name}" time="%Y-%m-%dT%H:%M">{text}</message>\n', "<chat>\n", "</chat>"),
    "page with tooltips": page('<p><b title="%Y-%m-%d %H:%M">{name}</b>: {text}</p>'),
    "seconds since 1970": log("{epoch} {name}: {text}\n"),
    "table": log('%Y-%m-%d %H:%M:%S,{name},"{text}"\n', "timestamp,sender,message\n"),
    "table in Turkish": log("{text};%d.%m.%Y;%H:%M;{name}\n", "İleti;Tarih;Saat;Kişi\n"),
    "table with speakers": log('{name},"{text}",%Y-%m-%dT%H:%M:%SZ\n', "speaker,text,time\n"),
    "Viber": log('%d/%m/%Y,%H:%M:%S,{name},+447700900123,"{text}"\n'),
    "table with tabs": log("%Y-%m-%d %H:%M:%S\t{name}\t{text}\n"),
    "SMS backup": log(
        '<sms address="+447700900123" date="{epoch}000" body="{text}" contact_name="{name}" />\n', "<smses>\n"
    ),
    "Messenger": records(
        lambda one: {"senderName": one.name, "text": one.text, "timestamp": millis(one), "type": "text", "media": []},
        lambda messages: {"participants": NAMES[:2], "threadName": "Family", "messages": messages},
    ),
    "Google Chat": records(
        lambda one: {
            "creator": {"name": one.name, "email": "a@example.org", "user_type": "Human"},
            "created_date": f"{one.at:%A, %B %-d, %Y at %-I:%M:%S %p} UTC",
            "text": one.text,
        },
        lambda messages: {"messages": messages},
    ),
    "Skype": records(
        lambda one: {
            "from": "8:live:a",
            "displayName": one.name,
            "originalarrivaltime": one.at.isoformat(),
            "content": one.text,
        },
        lambda messages: {"userId": "8:live:a", "conversations": [{"displayName": "Family", "MessageList": messages}]},
    ),
    "Teams API": records(
        lambda one: {
            "createdDateTime": one.at.isoformat(),
            "from": {"user": {"id": "8ea0e38b", "displayName": one.name}},
            "body": {"contentType": "html", "content": f"<p>{one.text}</p>"},
        },
        lambda messages: {"value": messages},
    ),
    "Twitch": records(
        lambda one: {
            "created_at": one.at.isoformat(),
            "commenter": {"display_name": one.name},
            "message": {"body": one.text},
        },
        lambda messages: {"streamer": {"name": "pond"}, "comments": messages},
    ),
    "JSON in Polish": records(lambda one: {"kto": one.name, "kiedy": millis(one), "treść": one.text}),
    "JSON rows": records(lambda one: [one.at.isoformat(), one.name, one.text]),
    "JSON under ids": records(
        lambda one: {"user": one.name, "ts": millis(one), "msg": one.text},
        lambda rows: {f"m{n}": row for n, row in enumerate(rows)},
    ),
    "Messenger's page": page(
        "<div><h2>{name}</h2><div><div>{text}</div></div><footer>%b %d, %Y %-I:%M:%S %p</footer></div>"
    ),
    "Messenger's older page": page(
        "<div><span>{name}</span><span>%A, %B %-d, %Y at %-I:%M%P UTC</span></div><p>{text}</p>"
    ),
    "page with a table": page("<tr><td>%Y-%m-%d %H:%M</td><td>{name}</td><td>{text}</td></tr>"),
    "page with time tags": page('<li><b>{name}</b><time datetime="%Y-%m-%dT%H:%MZ">lately</time>{text}</li>'),
}
UNDATED = {
    "Zoom": log("%H:%M:%S From {name} to Everyone:\n\t{text}\n"),
    "older Zoom": log("%H:%M:%S\t From  {name} : {text}\n"),
    "Teams": log("[%-m/%-d %-I:%M %p] {name}\n{text}\n\n"),
    "Meet": log("{name}\n%-I:%M %p\n{text}\n"),
    "Slack, copied": log("{name}  %-I:%M %p\n{text}\n\n"),
    "Pidgin": log("(%H:%M:%S) {name}: {text}\n"),
    "Twitch's log": log("[%H:%M:%S] #pond {name}: {text}\n"),
    "hours and minutes": log("[%H:%M] {name}: {text}\n"),
    "MSN": log("{name} says (%H:%M):\n{text}\n"),
    "Minecraft": log("[%H:%M:%S] [Server thread/INFO]: <{name}> {text}\n"),
    "Finnish times": log("%H.%M {name}: {text}\n"),
    "only dates": log("%Y-%m-%d {name}: {text}\n"),
    "table with only dates": log('%d/%m/%Y,{name},"{text}"\n', "date,sender,message\n"),
    "table with only times": log('%H:%M,{name},"{text}"\n', "time,name,text\n"),
}

_ENTRY = "I walked to the pond and watched the heron until the light went, and thought of you. " * 4
_DAYS = conversation(30, ["London", "Bath", "London"], minutes=24 * 60 + 7)
_LETTERS = conversation(30, minutes=3 * 24 * 60)
_SCENE = conversation(60, ["Heron", "Old Toad"], datetime(2026, 3, 1, tzinfo=UTC), minutes=1.7)
_SHORT_SCENE = conversation(60, ["Heron", "Old Toad"], datetime(2026, 3, 1, tzinfo=UTC), minutes=0.3)
_EPISODES = [one._replace(at=_LETTERS[n // 20].at) for n, one in enumerate(_SCENE)]
NOT_CHATS = {
    "running times": written("[%H:%M:%S] {name}: {text}\n", _SCENE),
    "a long film in a table": written(
        '%H:%M:%S,{name},"{text}"\n', conversation(900, NAMES, _SCENE[0].at, minutes=0.35), "time,speaker,text\n"
    ),
    "times of day in scene headings": written("INT. POND - %-I:%M %p\n\nHERON\n{text}\n\nTOAD\nNo.\n\n", _DAYS),
    "verses": "".join(f"[Mark {chapter}:{verse}] And he went.\n" for chapter in range(2, 9) for verse in range(1, 30)),
    "clauses": "".join(
        f"10.1{n} {title}: The tenant pays.\n" for n, title in enumerate(["Ground Rent", "Late Fees", "Duck Food"])
    ),
    "one person's posts": written(
        '%j%H%M,%Y-%m-%d %H:%M,"{text}",1234567\n', _DAYS, "id,date,text,in_reply_to_user_id\n"
    ),
    "a studio's clock": written(
        "10:%M:%S {name}: {text}\n", [one._replace(name=one.name.upper()) for one in _SHORT_SCENE]
    ),
    "minutes and seconds": written("{name} (%M:%S):\n{text}\n\n", _SHORT_SCENE, "Recorded on 1 March 2026\n\n"),
    "numbered speakers": written(
        "{name}  %-M:%S\n{text}\n\n", [one._replace(name=f"Speaker {len(one.name)}") for one in _SHORT_SCENE]
    ),
    "subtitles": written("10:%M:%S,000 --> 10:%M:%S,900\n{name}: {text}\n\n", _SHORT_SCENE),
    "table of running times": written('%H:%M:%S,{name},"{text}"\n', _SCENE, "timestamp,speaker,text\n"),
    "air dates": written('%Y-%m-%d,{name},"{text}"\n', _EPISODES, "air_date,name,line\n"),
    "air times": written('%Y-%m-%d 20:00,{name},"{text}"\n', _EPISODES, "date,character,line\n"),
    "dates of speeches": written('%Y-%m-%d,{name},"{text}"\n', _EPISODES, "date,speaker,text\n"),
    "episodes in Polish": written('%j,%d.%m.%Y,{name},"{text}"\n', _EPISODES, "odcinek,emisja,postać,tekst\n"),
    "episodes in JSON": json.dumps(
        [{"title": "Pond", "date": "2026-03-01", "lines": [{"speaker": one.name, "text": one.text} for one in _SCENE]}]
    ),
    "dated quotations": written('"{text}",{name},1890-%m-%d\n', _LETTERS, "quote,author,date\n"),
    "recent quotations": written('"{text}",{name},%Y-%m-%d\n', _LETTERS, "quote,author,date\n"),
    "diary under weekdays": written("%A\n\nI fed the ducks.\n\n", _DAYS),
    "diary": written(f"%A, %-d %B %Y\n\n{_ENTRY}\n\n", _DAYS),
    "diary with places": written(f"{{name}}, %-d %B %Y, %H:%M\n\n{_ENTRY}\n\n", _DAYS),
    "diary with weekdays": written("%d/%m/%Y %A: I fed the ducks.\n", _DAYS),
    "diary with hours": written("%Y-%m-%d %H:%M Walked to the pond.\n%Y-%m-%d 23:00 Went to bed.\n", _DAYS),
    "diary with fields": written(f"Date: %-d %B %Y at %H:%M\nLocation: New {{name}}\n\n{_ENTRY}\n\n", _DAYS),
    "diary in a table": written("%Y-%m-%d %H:%M,{name},I fed the ducks on day %j.\n", _DAYS, "date,place,entry\n"),
    "letters": written(f"{{name}}\n%-d %B %Y\n\nMy dear,\n\n{_ENTRY}\n\n", _LETTERS),
    "letters with fields": written(f"From: {{name}}\nDate: %-d %B %Y\n\nMy dear,\n\n{_ENTRY}\n\n", _LETTERS),
    "a novel that quotes a chat": f"{_ENTRY}\n\n" * 300 + DATED["plain log"](conversation(25)) + f"{_ENTRY}\n\n" * 300,
    "a program's log": written("%Y-%m-%d %H:%M:%S INFO: {text}\n", conversation()),
}
