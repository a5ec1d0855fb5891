"""Words that TLC knows before it reads a model's strings, in its order. A string that spells one of them sorts early.

Our library modules are written differently from TLC's, so their text cannot tell. Only words that a model might
well use as a string are listed.
"""

BUILT_IN = r"""STRING FALSE TRUE BOOLEAN = /= . ' => SUBSET UNION DOMAIN \ ~> [] <> ENABLED UNCHANGED [ ^ / * - + < >
    ... .. | || && & $$ $ ?? %% % ## ++ -- ** // ^^ @@ !! := ~ /\ \/ <=> # <= =< >= @ Token"""

# For each module: what it extends, what it instantiates, and its words.
LIBRARY_NAMES = {
    "Naturals": ("", "", "Nat a b CHOOSE n :"),
    "Integers": ("Naturals", "", "Int a 0"),
    "Reals": ("Integers", "", "Real a b m Infinity i r"),
    "Sequences": ("", "Naturals", "LOCAL Seq S 1 n Nat Len s t i Append e Head Tail CASE m Test _ F 0"),
    "FiniteSets": ("", "Naturals Sequences", "LOCAL S seq Seq s n 1 Len Cardinality T 0 x"),
    "Bags": ("TLC", "Naturals", "B n Nat 0 S e 1 d Sum f elt x y Combine i Biggest Range r s F _"),
    "TLC": (
        "",
        "Naturals Sequences FiniteSets",
        "Print out val Assert v n Nat i d e x f g S w s Op _ p 1 Len j Any a b",
    ),
    "TLCExt": ("", "TLC Integers", "a b err exp e s Assert key n Op _ val v Trace str expression bool var i Int"),
    "Randomization": ("", "Naturals FiniteSets", "k S T n i 1 5"),
    "Json": ("", "Sequences FiniteSets TLC", "F D d _ value val"),
    "SequencesExt": (
        "Sequences Naturals FiniteSets FiniteSetsExt Folds Functions Bags TLC",
        "",
        """s i x Range S f 1 D j op _ set n m 0 Contains e Len Reverse Remove t old new seq Test I Min from to Max v
        Cons elt Append Front Last l P prefix longest other a b base y Zip u last r suffix z match p q R T g""",
    ),
    "FiniteSetsExt": ("Integers FiniteSets Folds Functions", "", "op _ base set x s 0 y 1 acc S A B P k Max Min f T"),
    "Functions": ("Integers Folds", "", "Restrict f S x Test _ narrow wide Range g T e t s a b M op base fun i 0"),
    "Folds": ("", "", "op _ base f choose S iter s x"),
    "BagsExt": ("", "Bags Integers Folds", "B x e 1 op _ base f choose handle n Nat 0 S y"),
    "Bitwise": ("", "Integers", "And _ x y n m exp 2 0 1 Or Xor Not a pos odd z"),
    "Relation": ("Naturals FiniteSets", "", "R S x op _ p 1 2 y z N n Nat 0"),
    "Graphs": (
        "Naturals Sequences FiniteSets SequencesExt Relation",
        "",
        "G node edge H e 2 1 Path p i j m n C N u r f U V",
    ),
    "Combinatorics": ("Naturals", "", "n Nat 0 1 choose k"),
    "DyadicRationals": (
        "",
        "FiniteSets Integers Sequences FiniteSetsExt TLC",
        "p q d 1 n m num den r i 0 2 Zero One Add",
    ),
    "IOUtils": (
        "",
        "TLC Integers Sequences SequencesExt",
        "val value dest options r src command env str i n width s acc z",
    ),
    "RealTime": ("Reals", "", "now A v D E t Timer r"),
    "Toolbox": ("", "Naturals FiniteSets TLC", "f 0 1"),
    "ShiViz": ("", "Integers Json TLC Toolbox", "host i 1 pc p Host clock n 0 sum F G d Clock"),
    "UndirectedGraphs": (
        "",
        "Naturals Sequences SequencesExt FiniteSets Folds",
        "G node edge e a b H Path p i 1 base n choice E merge 2 c m",
    ),
    "VectorClocks": ("Naturals Sequences Functions", "", "v1 v2 i j log clock _ 1 c D d 0 node domain f"),
    "Statistics": ("Naturals", "", "expected actual alpha"),
    "GraphViz": ("", "", "G _"),
    "SVG": (
        "",
        "Naturals Sequences Integers TLC FiniteSets",
        """Merge r1 r2 k name attrs children innerText Line x1 y1 x2 y2 Circle cx cy r Rect x y w h width height Text
        text Group elem n m 0 nodes edges options f from to segment""",
    ),
    "HTML": ("", "Sequences SequencesExt", "string args f str x 2 1 header body name value type title id size"),
    "CSV": ("", "TLC Integers", "template val file record"),
}
