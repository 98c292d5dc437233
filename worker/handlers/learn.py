"""The job behind `!learn`."""

import time

from msgspec.structs import replace

from core.corpora.catalog import Catalog, Corpus, corpus_name
from core.corpora.channels import Channel
from core.errors import Refusal
from core.jobs.learn import Learn, Learning
from core.text.names import name_key
from worker.corpus.publishing import Publisher
from worker.runtime.context import Context


def learn(job: Learn, context: Context) -> Learning:
    info, began = job.info, False
    name = _corpus_for(job, context.runtime.store.catalog(job.origin.space))

    def change(catalog: Catalog) -> Corpus:
        nonlocal began
        corpus = catalog.get(name) or Corpus(name, trained=time.time(), maker=job.origin.user)
        channel = corpus.channel(info.id)
        if not channel:
            if catalog.find_channel(info.id):
                raise Refusal("That channel has just been given another corpus. Send that again.")
            if corpus.private or (info.private and corpus.exists):
                raise Refusal(f"A private channel never shares a corpus, and {name} is in use. Name a new one.")
        began = job.following and not (channel and channel.following)
        channel = replace(
            channel or Channel(info, time.time()), following=job.following, reading=job.reading, full=False
        )
        return corpus.with_channel(info.id, channel)

    with Publisher(context) as publisher:
        return Learning(publisher.publish(name, change).name, began)


def _corpus_for(job: Learn, catalog: Catalog) -> str:
    if not (found := catalog.find_channel(job.info.id)):
        if not job.following:
            raise Refusal("I am not learning from that channel. !learn lists those that I am.")
        return corpus_name(job.corpus) if job.corpus else catalog.free_name(job.info.name)
    name = found[0].name
    if job.corpus and name_key(job.corpus) != name_key(name):
        raise Refusal("That channel already has a corpus. Leave the name out, or use !rename or !forget first.")
    return name
