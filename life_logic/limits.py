"""The stated limits. Each sits well above real use; docs/limits.md lists them for users."""

# Patterns
FILE_BYTES = 256 * 2**20  # after decompression
ZIP_FILES = 20_000
BOARD_SIDE = 32_768
STRIP_LENGTH = 1_000_000  # of the stretches with life in them, on a compiled tube or strip
COORDINATE = 10**10
CELLS = 2**28
SOUP_AREA = BOARD_SIDE**2  # live or dead; only a soup of the cube could have more
TILES = 400_000  # occupied blocks of 48x64 cells: this is what memory follows
SCATTERED_CELLS = 1_000_000  # of the cube, in a file that is past the limit of layers or of tiles
LAYERS = 100_000  # of the cube, with life in them: each has a cost besides its tiles
TEXT_GRID_CELLS = 25_000_000
STATES = 256
GRID_RANGE = 500
LISTED_RANGE = 25  # of a neighbourhood that is spelled out, offset by offset

# HashLife
TREE_LEVELS = 4_096  # a quadtree's side is at most two to this power
GENERATION_DIGITS = 1_000
HASHLIFE_MB = 2_000  # unless the user asks for another cap
HASHLIFE_COLLECTIONS = 200  # of garbage in one step, while many such steps are still to go

# Programs
PROGRAM_CHARACTERS = 200_000
CLAUSES = 2_000
GOALS_IN_CLAUSE = 64
NESTING = 32  # of terms within terms, and of relations defined through relations
RANGE = 100_000
NUMBER_DIGITS = 60
RECURSIVE_NUMBER = 10**18  # a number that a recursion derives
PROOF_DEPTH = 8
PROOF_VALUES = 1_000  # that tell apart the proofs of one answer, under a count in Prolog
MEMORY = 8  # generations that a program may look back
REACH = 10  # steps that a program may look on the plane

# The compiled engine for wide neighbourhoods and the cube
BLOCK_BYTES = 2**30  # for one generation of the cells in and near life

# Golly's rule files
TABLE_CHARACTERS = 4_000_000
TABLE_LINES = 10_000  # transitions
TABLE_CHOICES = 65_536  # combinations of one line's bound variables that are tried one by one
TABLE_NODES = 2_000_000  # in a table's decision diagrams, while they are built
TREE_BRANCHES = 1_000_000  # a tree's nodes times its states

# One question to pyDatalog, in its own inference steps
STEPS_BASE = 2_000_000
STEPS_PER_CELL = 2_000
STEPS_MOST = 20_000_000
DATALOG_CELLS = 100_000
DATALOG_RANGE = 100  # of a wide grid, in a question about neighbours
DATALOG_NEIGHBOURS = 500_000  # on a wide grid, of all the cells that a question goes through

# One recursion
ROUNDS_BASE = 1_000  # and one for each cell in play
FACTS_BASE = 20_000
FACTS_PER_CELL = 500
FACTS_MOST = 1_000_000

# Deriving a decision diagram
LOCALITY_STEPS = 500_000  # for the static check
TOTALS = 5_000  # that one aggregate may have
DIAGRAM_NODES = 4_000_000
DIAGRAM_NEIGHBOURS = 250  # on a wide grid, for a diagram with an input for each cell
REPLAYED_NEIGHBOURS = 3_000  # that pyDatalog counts for a verdict; with more, it is told the count
CLAIMS = 1_000  # in one command
CLAIM_CELLS = 10_000  # on a board where a claim has to be decided cell by cell
CIRCUIT_NODES = 5_000  # in diagrams that are to be compiled, if the program has a memory
DECISION_BRANCHES = 64_000_000  # in the tree that larger diagrams are compiled to

# Exporting a rule file for Golly
GOLLY_LINES = 5_000  # of a table; with more, a tree is written
GOLLY_BRANCHES = TREE_BRANCHES  # so that an exported tree can be read back
GOLLY_NODES = 250_000  # of the diagrams that it is made from, in our order of cells or Golly's

# Search: cells in play times generations, and that times the rule's constraints for one cell
SEARCH_CELLS = 100_000
SEARCH_CONSTRAINTS = 5_000_000

# Cross-checks
SOUPS = 10_000
SOUP_CELLS = 10_000  # on a board that a goal cannot be told to make smaller
CROSSCHECK_CUBE_CELLS = 1_000_000  # Prolog is asked about each, in every generation
FOREIGN_BYTES = 2 * 2**30  # of address space, for someone's program while it is confined

# The census, and identify
CENSUS_GENERATIONS = 60_000  # unless the user asks for another number
IDENTIFY_GENERATIONS = 10_000  # likewise
CENSUS_MOST_GENERATIONS = 100_000_000
CENSUS_PERIOD = 840
SOUP_GROWTH = 10_000  # live cells beyond its area, at which a soup has exploded
PATTERN_GROWTH = 200_000  # the same, beyond twice a pattern's own
CENSUS_SOUPS = 10**12
SOUP_SIDE = 1_024
CENSUS_SPAN = 500_000_000  # a pattern's width and height
CLUSTER_CELLS = 250_000  # summed over its phases, for a census to take it apart
OBJECT_CELLS = 2_000_000  # the same, for identify to write an apgcode
OBJECT_SIDE = 10_000
RIM_CELLS = 1_000_000  # in what reaches a finite board's rim, summed over the board's cycle
SURVEY_RULES = 4_096
WORKERS = 1_024

# Pictures
PICTURE_SIDE = 2_048  # pixels; a larger world is scaled down
SVG_CELLS = 200_000
ISOMETRIC_CELLS = 1_000_000  # of the cube, with no other straight in front of them
GIF_FRAMES = 1_000

# The studio
UPLOAD_BYTES = 24 * 2**20  # a file imported or exported
MESSAGE_BYTES = 33 * 2**20  # room for such a file as base64
VIEW_CELLS = 40_000_000
KEPT_CELLS = 5_000_000  # in a drawing that the browser stores
STUDIO_DIGITS = 100  # of a generation or a coordinate, which the page holds as a float
