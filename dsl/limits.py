"""The limits that make a stranger's ruleset safe to run. Raising one is never a break."""

FILE_BYTES = 500_000
BASES = 16  # depth of `based on`
NESTING = 60  # of blocks, brackets, definitions and routines
DEPTH = 120  # of one calculation, once its definitions are written out
PLAYERS = 20
DICE = 100  # in one place
FACES = 200  # of all kinds of dice together
WEIGHTS = 10_000  # of one die's faces together, in their lowest terms
STACK = 60  # the height of one
FACE = 1000  # the highest number on a face, and minus the lowest
NUMBER = 1_000_000_000  # so that a product of two fits in 64 bits
MEMBER = 62  # the highest number in a set
ACTIONS = 60  # counting an action once more for each `ask` that offers it
CELLS = 200  # of one table
REPEATS = 20  # times that one box is filled
BOXES = 200  # that columns make
WILD_WAYS = 3_600  # in which the wild dice of a box's hand can be turned
CHOICES = 3  # in one move
MOVES = 10_000  # candidates for one action
INSTRUCTIONS = 50_000  # once routines are written out
EXPRESSIONS = 300_000  # once definitions are written out

# Work is counted in weights: about one for each operation that a rule may carry out.
WEIGHT = 500_000  # of one calculation
STEPS = 10_000_000  # between two decisions
