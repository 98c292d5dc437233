"""The benchmark's questions, facts and scene topics. All are model-written, as are the lists of right answers.

Those at even places are for tuning. Those at odd places are held out.
"""

import re
from typing import NamedTuple


class Kind(NamedTuple):
    answers: str  # words, in the singular; # is any number in digits
    questions: tuple[str, ...]

    def is_answered(self, question: str, reply: str) -> bool:
        """Whether the reply names a thing of this kind that the question did not."""
        return bool((_words(reply) - _words(question)) & set(self.answers.split()))


def _words(text: str) -> set[str]:
    words = re.findall(r"[a-z'#-]+", re.sub(r"\d+", " # ", text.lower().replace("’", "'")))
    parts = [*words, *(part for word in words for part in word.split("-"))]
    return {
        re.sub(f"{ending}$", to, word)
        for word in parts
        for ending, to in (("s", ""), ("es", ""), ("ies", "y"), ("'s", ""), ("", ""))
    }


KINDS = {
    "colour": Kind(
        """
        red orange yellow green blue purple violet pink brown black white grey gray gold golden silver crimson scarlet
        beige turquoise teal lavender maroon navy indigo emerald
        """,
        (
            "What's your favourite colour?",
            "What colour would you paint your front door?",
            "Which colour should I dye my hair?",
            "What colour are your socks today?",
            "what color do you hate most",
            "If you had a flag, what colour would it be?",
            "Pick a colour for my new bike.",
            "What colour is your bedroom?",
        ),
    ),
    "food": Kind(
        """
        pizza burger cheeseburger hamburger waffle pancake toast bread egg bacon sausage ham chicken beef steak pork
        fish salmon tuna sardine herring kipper cheese cheesy pie cake cookie biscuit chocolate candy sandwich soup
        stew salad pasta spaghetti lasagna noodle rice bean potato fries chip taco burrito onion carrot turnip cabbage
        broccoli spinach apple banana berry strawberry fruit vegetable cereal oat oatmeal porridge cream pudding
        parfait doughnut donut muffin meat meatloaf mutton capon venison mouse mice rat bone hay grass corn popcorn
        pretzel nacho hotdog sushi curry mushroom tomato pickle liver sprout peanut nut honey butter jam slug worm
        snail turkey lamb roast cracker tart cupcake brownie omelette pastry macaroni shrimp lobster caviar
        """,
        (
            "What did you have for breakfast?",
            "What's the best thing you ever ate?",
            "What should I cook tonight?",
            "What would you bring to a picnic?",
            "whats your fav snack",
            "Which food can't you stand?",
            "What do you eat when you're sad?",
            "What would your last meal be?",
        ),
    ),
    "drink": Kind(
        """
        water tea coffee milk juice soda cola coke pepsi lemonade beer ale wine whisky whiskey rum vodka gin brandy
        cider cocoa chocolate milkshake smoothie champagne sack mead cream cocktail martini margarita punch latte
        espresso sherry tequila pop sprite eggnog
        """,
        (
            "What do you drink in the morning?",
            "What can I get you from the bar?",
            "What's your favourite drink?",
            "What do you drink to celebrate?",
            "I'm thirsty. What should I have?",
            "What's in your cup right now?",
            "What do you like to drink before bed?",
            "Which drink goes best with dinner?",
        ),
    ),
    "animal": Kind(
        """
        dog puppy cat kitten horse pony donkey cow pig sheep goat chicken rooster duck goose bird eagle hawk owl
        parrot crow fish goldfish shark whale dolphin octopus lion tiger bear wolf fox rabbit bunny mouse mice rat
        hamster squirrel monkey gorilla elephant giraffe zebra snake frog toad lizard turtle tortoise spider bee ant
        butterfly dragon unicorn penguin panda koala kangaroo sloth deer bat crocodile alligator cheetah leopard
        panther raccoon skunk otter flea worm slug hedgehog badger boar stallion lamb swan peacock
        """,
        (
            "If you were another animal, which would you be?",
            "Which animal scares you most?",
            "What pet should I get?",
            "What's the cutest animal?",
            "Which animal would you ride into battle?",
            "Which animal do I remind you of?",
            "What animal would you visit first at the zoo?",
            "Which creature is the cleverest, do you think?",
        ),
    ),
    "place": Kind(
        """
        paris london rome tokyo york vegas hollywood california florida hawaii mexico canada france italy spain japan
        china india egypt england scotland ireland germany australia africa europe america denver colorado bremen
        duloc disneyland disney beach mountain island forest wood swamp castle palace tower city town village country
        countryside farm barn stable kitchen bed bedroom basement attic closet home house park lake river sea ocean
        desert cave garden school library mall restaurant tavern pub inn moon mars space hill field meadow cellar roof
        tree couch sofa ditch pond church market caribbean bahamas venice cabin theater theatre cafe bush street yard
        backyard room
        """,
        (
            "Where would you go on holiday?",
            "Where do you want to live when you're old?",
            "Where do you hide when you're in trouble?",
            "Where should we meet tomorrow?",
            "where were you last night",
            "What's the most beautiful place you've seen?",
            "Where would you take someone on a first date?",
            "Where do you go to think?",
        ),
    ),
    "number": Kind(
        """
        zero none one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
        billion dozen #
        """,
        (
            "How old are you?",
            "How many friends do you have?",
            "What's your lucky number?",
            "How many hours do you sleep?",
            "How many pancakes could you eat?",
            "Rate your day out of ten.",
            "How many push-ups can you do?",
            "How many children would you like?",
        ),
    ),
    "time": Kind(
        """
        monday tuesday wednesday thursday friday saturday sunday weekend morning noon afternoon evening night midnight
        dawn dusk sunrise sunset spring summer autumn fall winter january february march april may june july august
        september october november december christmas halloween easter thanksgiving o'clock tomorrow tonight today
        lunchtime dinnertime breakfast lunch dinner #
        """,
        (
            "Which day of the week is the worst?",
            "What's your favourite season?",
            "When do you get up?",
            "When is your birthday?",
            "Which month should I get married in?",
            "What time of day do you like best?",
            "When should I come round?",
            "Which holiday do you look forward to most?",
        ),
    ),
    "job": Kind(
        """
        doctor nurse teacher lawyer judge farmer chef cook baker butcher singer musician drummer actor actress artist
        painter writer poet dancer pilot astronaut soldier knight king queen prince president mayor policeman police
        cop detective firefighter fireman scientist engineer banker businessman ceo boss manager salesman waiter
        driver mechanic carpenter plumber vet veterinarian dentist priest pirate spy magician comedian clown jester
        guard gardener librarian accountant janitor hunter fisherman blacksmith star superhero athlete designer
        therapist critic performer entertainer programmer developer ruler emperor lord thief miller sailor shepherd
        bartender author journalist photographer architect
        """,
        (
            "What did you want to be when you grew up?",
            "What job would you be terrible at?",
            "Which career should I choose?",
            "What's your dream job?",
            "What did your father do for a living?",
            "If you had to find work tomorrow, what would you be?",
            "Which profession do you trust least?",
            "What job would suit your best friend?",
        ),
    ),
    "clothes": Kind(
        """
        hat cap crown helmet coat jacket cloak cape robe shirt t-shirt sweater jumper hoodie vest dress gown skirt
        suit tuxedo tie bowtie scarf glove mitten sock boot shoe sneaker sandal slipper pants trousers jeans shorts
        pajamas pyjamas underwear armor armour collar belt uniform costume fur tunic doublet overalls blouse heels
        mask sunglasses swimsuit raincoat nightgown
        """,
        (
            "What are you wearing?",
            "What should I wear to a wedding?",
            "What do you wear in the snow?",
            "Which piece of clothing could you not live without?",
            "What do you sleep in?",
            "What would you wear to meet a king?",
            "What's the ugliest thing in your wardrobe?",
            "What should I put on for a job interview?",
        ),
    ),
    "instrument": Kind(
        """
        guitar piano drum violin fiddle flute trumpet trombone tuba saxophone sax clarinet harp cello bass banjo
        ukulele accordion bagpipe harmonica lute organ tambourine triangle kazoo recorder keyboard horn xylophone oboe
        cymbal bell mandolin lyre pipe
        """,
        (
            "Which instrument would you like to play?",
            "What would you play in a band?",
            "Which instrument makes the worst noise?",
            "What instrument should my daughter learn?",
            "Which instrument sounds the saddest?",
            "What would you play to wake the neighbours?",
            "If you were an instrument, which would you be?",
            "Which instrument do you want at your funeral?",
        ),
    ),
    "game": Kind(
        """
        football soccer basketball baseball tennis golf hockey cricket rugby volleyball swimming running boxing
        wrestling skiing skating cycling bowling chess checkers poker card dice monopoly scrabble tag hide-and-seek
        fetch charades darts jousting fencing archery karate video xbox minecraft warcraft mario dodgeball kickball
        racing race bingo surfing gymnastics catch badminton trivia pictionary twister hunting fishing yoga marathon
        sprint tic-tac-toe blackjack
        """,
        (
            "What's your favourite sport?",
            "What game shall we play?",
            "Which sport are you worst at?",
            "Which game do you always win?",
            "What sport should I take up?",
            "What did you play as a child?",
            "Which Olympic event would you enter?",
            "What's a good game for a rainy day?",
        ),
    ),
    "body": Kind(
        """
        head hair face eye ear nose mouth lip tooth teeth tongue neck throat shoulder arm elbow hand finger thumb
        chest heart belly stomach tummy back spine butt ass bottom hip leg knee ankle foot feet toe tail paw hoof
        hooves whisker wing brain skin muscle beard chin smile cheek wrist fur gut armpit rib bone
        """,
        (
            "Where does it hurt?",
            "Which part of your body are you proudest of?",
            "Where would you get a tattoo?",
            "Where are you ticklish?",
            "Which part of you gets cold first?",
            "What's your best feature?",
            "Which body part would you swap?",
            "What do you wash first in the bath?",
        ),
    ),
    "vehicle": Kind(
        """
        car truck van bus train plane airplane jet helicopter boat ship yacht submarine canoe raft bike bicycle
        motorcycle motorbike scooter skateboard cart wagon carriage coach horse donkey dragon rocket spaceship tank
        tractor taxi cab limo limousine ferrari lamborghini porsche sled balloon wheelbarrow foot walk walking fly
        flying tricycle subway chariot jeep mustang ferry swim sail drive
        """,
        (
            "How do you get to work?",
            "What vehicle would you buy if you were rich?",
            "What's the best way to travel?",
            "What would you use as a getaway vehicle?",
            "How should I get to the coast?",
            "What would you like to learn to drive?",
            "How would you cross the ocean?",
            "What kind of transport makes you sick?",
        ),
    ),
}

# What a member says, what they ask two turns later, and the word that the reply must have.
FACTS = (
    ("My name is Priya.", "What's my name?", "priya"),
    ("Hi, I'm Tobias.", "Do you remember what I'm called?", "tobias"),
    ("I have a parrot called Biscuit.", "What is my parrot called?", "biscuit"),
    ("My sister's name is Ingrid.", "Who is my sister?", "ingrid"),
    ("I live in Lisbon.", "Where do I live?", "lisbon"),
    ("I just got back from Iceland.", "Where did I say I had been?", "iceland"),
    ("I work as a dentist.", "What's my job?", "dentist"),
    ("I'm learning the trombone.", "Which instrument am I learning?", "trombone"),
    ("My favourite food is lasagna.", "What food do I like best?", "lasagna"),
    ("I'm allergic to peanuts.", "What am I allergic to?", "peanut"),
    ("I painted my kitchen purple today.", "What colour is my kitchen?", "purple"),
    ("My exam is on Thursday.", "When is my exam again?", "thursday"),
)
SMALL_TALK = ("How are you today?", "Nice weather, isn't it?", "Did you sleep well?")
TOPICS = (
    "the rent",
    "a surprise party",
    "who ate the last pie",
    "going to the moon",
    "homework",
    "a haunted house",
    "getting a job",
    "the weather",
    "buying a boat",
    "coffee",
    "a lost key",
    "learning to dance",
)
