"""Word lists that stop `!spin` from changing a text's meaning.

Context counts cannot do that: "not" is used like "still", "two" like "three", and "rose" like "fell".
"""

_NEGATIONS = """
    no not never none nor neither nothing nobody nowhere without cannot hardly scarcely barely unless nay ne'er
    dont cant wont isnt aint didnt doesnt wasnt fail fails failed deny denies denied refuse refuses refused unable
    nicht nichts nie niemals niemand nirgends nein kein keine keinem keinen keiner keines ohne kaum weder
    ne pas non jamais rien personne aucun aucune sans ni nunca jamás nada nadie ningún ninguno ninguna sin tampoco
    não nem nenhum nenhuma ninguém sem mai niente nulla nessuno senza niet geen nooit niets zonder
    не нет ни никогда ничего никто без 不 没 沒 無 无 非 未 別 别 莫 勿 否
"""
_QUANTITIES = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion
    dozen half quarter once twice double triple first second third fourth fifth sixth seventh eighth ninth tenth last
    next minute hour day week month year decade century today tomorrow yesterday dollar euro pound yen cent percent
    null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig hundert tausend ersten zweiten dritten
    deux trois quatre cinq sept huit neuf dix vingt mille uno dos tres cuatro cinco seis siete ocho nueve diez cien mil
    один два три четыре пять шесть семь восемь девять десять сто 兩 两
"""
# Each group between bars is one end of a scale. A word may be replaced only by another from its group.
_POLES = """
    rise rose risen rising grow grew grown growth increase increasing gain climb jump surge surging soar raise raising
    boost lift expand expansion improve improvement improving recover recovery rally rallied | fall fell fallen drop
    dropped dropping decline declining decrease cut cutting reduce reducing reduction slump slide slid slip slipped
    plunge shrink shrank shrunk tumble slash slowdown downturn | high top | low bottom | more most | less least fewer
    | up above over | down below under | big bigger biggest large huge great major massive giant vast | small little
    tiny minor modest slight | good better best fine positive | bad worse worst poor negative terrible awful | strong
    solid robust | weak weakness sluggish | fast quick rapid | slow | long | short | rich wealthy | early earlier
    earliest before previous | late after | old | new fresh | young | cheap | expensive costly | buy bought purchase
    acquire acquiring | sell sold | import | export | win won | lose lost losing loss losses | profit earnings |
    deficit | surplus | accept approve agree backed welcome allow permitted | reject oppose ban banned block | start
    begin began begun beginning launch open | end stop stopped finish close closing | love like | hate | north
    northern | south southern | east eastern | west western | public | private | domestic | foreign overseas | true |
    false | right | wrong | happy glad | sad | hot warm | cold cool | live alive life | die dead death | man men |
    woman women | boy | girl | father dad | mother mom mum | brother | sister | son | daughter | husband | wife | king
    | queen | he him his | she her | yes | come came coming | go went gone going | guilty | innocent | success
    successful succeed | failure | narrow | wide widen broad broaden | easy simple | hard difficult tough | safe secure
    | dangerous risky | friend ally | enemy enemies rival | supply | demand | lend lending | borrow | victory | defeat |
    maximum | minimum | majority | minority | optimistic optimism | pessimistic | inflation | deflation | dark | light
    bright | wet | dry | full | empty | heavy | soft | loud | quiet | clean | dirty | remember | forget forgot | push |
    pull | give gave given giving | take took taken taking | war | peace | hire hiring | fire sack | ancient | modern |
    senior | junior | winner | loser | left | morning | evening | night | summer | winter | male | female
"""
# The only swaps allowed among function words. Any other would change a sentence's tense, person or logic.
_SMALL_SWAPS = """
    said added stated | says adds | may might | almost nearly | about around roughly | although though while whilst
    | however nevertheless nonetheless | perhaps maybe | simply just | until till | among amongst | toward towards
"""
_FIXED = frozenset(_NEGATIONS.split()) | {word + ending for word in _QUANTITIES.split() for ending in ("", "s", "'s")}
_POLE_OF = {
    word + ending: pole
    for pole, row in enumerate(_POLES.split("|"), 1)
    for word in row.split()
    for ending in ("s", "d", "ed", "ing", "r", "er", "st", "est", "ly", "")
}
_SWAP_OF = {word: group for group, row in enumerate(_SMALL_SWAPS.split("|")) for word in row.split()}


def is_fixed(word: str) -> bool:
    """Whether a word, folded as `words_of` does, is or holds a negation or a quantity."""
    if "n't" in word or word.startswith("n'") or any(map(str.isnumeric, word)):
        return True
    return not _FIXED.isdisjoint(word.split("-"))


def may_be_synonyms(word: str, other: str) -> bool:
    """Return False for opposites and for forms of one word: likely and unlikely, price and prices."""
    short, long = sorted((word, other), key=len)
    related = len(short) > 2 and (long.endswith(short) or long.startswith(short[: max(3, len(short) - 2)]))
    return not related and _POLE_OF.get(word) == _POLE_OF.get(other)


def is_small_swap(word: str, other: str) -> bool:
    return word in _SWAP_OF and _SWAP_OF[word] == _SWAP_OF.get(other)
