"""What compiled rules and their callers agree on."""

# Why a run stopped. A fault is -1 - its number.
OVER, DECIDE, THROW, MARK, CUT_OFF = range(5)

# The marks that a run can be asked to stop at. It goes on from the instruction after.
STOPS = {"round": 1, "turn": 2, "rest": 4}

# The words of a context: one for each thread.
(
    STOP,  # a sum of STOPS
    COUNT,  # of legal moves, after DECIDE
    SLOT,  # after THROW: whose dice are due, or the bag that is drawn from
    KIND,  # of the first die that is due, or FROM_BAG
    WAY,  # which die of the bag `draw` takes, or which of the legal moves `strategy` looks at,
    LINE,  # by which line of `program.strategy_lines`,
    MERIT,  # and what that line makes of it
    RANDOM,  # the generator's state
    STEPS,  # moves and throws made by `playout`
    LIMIT,  # of STEPS
    BY_ACTION,  # whether `playout` picks an action first, and then one of its moves
    MEMO,  # addresses: the table of remembered answers,
    ASK,  # the function that adds to it,
    MOVES,  # the legal moves: four words each, the action and its picks,
    TALLY,  # the counts of what was used,
    RUN,  # and the compiled functions
    PLAYOUT,
    START,
    STANDING,
    PAYOFF,
    STRATEGY,
    DRAW,
    LIFT,
    COUNT_SIDE,
    TURN,
    SHARED,  # where the players' rows begin in a state
    SALT,  # what every fingerprint starts from: see `store.salt`
    WORDS,
) = range(28)
FROM_BAG = -1

# The columns of `Kernel.dice`, which has a row for each kind of die: in how many ways it can land,
# its side while it is not thrown, and from LANDINGS on the side that each way turns up.
WAYS, BLANK, LANDINGS = range(3)

MOVE = 4  # words in a move
MEMO_BITS = 17  # entries of four words: the question's number, two arguments, the answer
MIXERS = (0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9)
NO_ANSWER = -(2**63)
