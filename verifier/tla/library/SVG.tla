---- MODULE SVG ----
\* In each shape, the attributes that its arguments give win over those in `more`.
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC
LOCAL INSTANCE SequencesExt
LOCAL INSTANCE Folding
LOCAL INSTANCE Fractions
SVGElem(tag, attributes, parts, text) == [name |-> tag, attrs |-> attributes, children |-> parts, innerText |-> text]
LOCAL Shape(tag, measures, more, text) ==
    SVGElem(tag, [key \in DOMAIN measures |-> ToString(measures[key])] @@ more, <<>>, text)
Line(left, top, right, bottom, more) == Shape("line", [x1 |-> left, y1 |-> top, x2 |-> right, y2 |-> bottom], more, "")
Circle(across, down, radius, more) == Shape("circle", [cx |-> across, cy |-> down, r |-> radius], more, "")
LOCAL Box(left, top, wide, high) == [x |-> left, y |-> top, width |-> wide, height |-> high]
Rect(left, top, wide, high, more) == Shape("rect", Box(left, top, wide, high), more, "")
Image(left, top, wide, high, address, more) ==
    Shape("image", Box(left, top, wide, high), ("xlink:href" :> address) @@ more, "")
Text(left, top, text, more) == Shape("text", [x |-> left, y |-> top], more, text)
Group(parts, more) == SVGElem("g", more, parts, "")
Svg(parts, more) == SVGElem("svg", more, parts, "")
SVGDoc(picture, left, top, wide, high, more) ==
    LET box == ToString(left) \o " " \o ToString(top) \o " " \o ToString(wide) \o " " \o ToString(high)
        own == [xmlns |-> "http://www.w3.org/2000/svg", viewBox |-> box]
    IN  Svg(<<picture>>, own @@ ("xmlns:xlink" :> "http://www.w3.org/1999/xlink") @@ more)
RECURSIVE SVGElemToString(_)
SVGElemToString(element) ==
    LET WithAttribute(key, text) == text \o " " \o ReplaceAllSubSeqs("-", "_", key) \o "='" \o element.attrs[key] \o "'"
        WithChild(key, text) == text \o SVGElemToString(element.children[key])
        opening == OverSet(WithAttribute, "<" \o element.name, DOMAIN element.attrs) \o ">"
        escaped == ReplaceAllSubSeqs("&gt;&gt;", ">>", ReplaceAllSubSeqs("&lt;&lt;", "<<", element.innerText))
    IN  OverSet(WithChild, opening \o escaped, DOMAIN element.children) \o "</" \o element.name \o ">"
LOCAL Divided(a, divisor) == IF divisor < 0 THEN (-a) \div (-divisor) ELSE a \div divisor
NodeOfRingNetwork(across, down, radius, place, places) ==
    LET angle == Double(Double(Divided(Double(2 * Pi), places)) * place)
        Offset(centre, share) == Truncated(Double(centre * Unit + Double(radius * Double(share))))
    IN  [x |-> Offset(across, Cosine(angle)), y |-> Offset(down, Sine(angle))]
PointOnLine(start, end, parts) ==
    [axis \in {"x", "y"} |-> Truncated(start[axis] * Unit + Divided((end[axis] - start[axis]) * Unit, parts))]
\* One is a Java library's layout, and the other writes a file.
NodesOfDirectedMultiGraph(nodes, edges, options) == Refused
SVGSerialize(picture, prefix, number) == Refused
====
