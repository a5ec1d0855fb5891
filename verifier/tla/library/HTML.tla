---- MODULE HTML ----
\* As in TLC's module, nothing is escaped.
LOCAL INSTANCE Sequences
LOCAL INSTANCE SequencesExt
LOCAL INSTANCE Folding
\* Empty texts at the start get no separator.
LOCAL Joined(texts, between) ==
    OverSeq(LAMBDA sofar, text : IF sofar = "" THEN text ELSE sofar \o between \o text, "", texts)
LOCAL Lines(texts) == Joined(texts, "\n")
LOCAL Given(name, value) == " " \o name \o "=\"" \o value \o "\""
LOCAL Element(tag, attributes, content) == "<" \o tag \o attributes \o ">\n" \o content \o "\n</" \o tag \o ">"
LOCAL Block(heading, content) == heading \o "{\n" \o content \o "\n}"
LOCAL Classes(first, others) == Given("class", first \o " " \o Joined(others, " "))
HTMLFill(template, pairs) == OverSeq(LAMBDA text, pair : ReplaceFirstSubSeq(pair[2], pair[1], text), template, pairs)

HTMLAttribute(name, value) == name \o ": " \o value \o ";"
HTMLSize(wide, high) == HTMLAttribute("width", wide) \o " " \o HTMLAttribute("height", high)
HTMLFlexCenterAttributes == "display: flex;\nalign-items: center;\njustify-content: center;"
HTMLClass(selector, declarations) == Block(selector \o " ", Lines(declarations))
HTMLDefaultStyle ==
    Lines(<<Block(".default_grid ", "display: grid;"), Block(".default_box ", "border: 1px solid black;"),
            Block(".default_circle ", "border-radius: 50%;")>>)
HTMLStyleSheet(rules) == Element("style", Given("type", "text/css"), HTMLDefaultStyle \o "\n" \o Lines(rules))

HTMLNewLine == "<br>"
HTMLText(id, text) == Element("span", Given("id", id), text)
HTMLFrame(id, parts) == Element("div", Given("id", id), Lines(parts))
HTMLGridContainer(id, classes, parts) ==
    Element("div", Given("id", id) \o Classes("default_grid", classes), Lines(parts))
HTMLBox(id, classes, style, parts) ==
    Element("div", Given("id", id) \o Classes("default_box", classes) \o Given("style", style), Lines(parts))
HTMLCircle(id, classes, style, parts) == HTMLBox(id, Cons("default_circle", classes), style, parts)
HTMLSVG(id, box, style, picture) ==
    Element("svg", Given("id", id) \o Given("viewBox", box) \o Given("style", style), picture)
HTMLLink(address, relation) == "<link" \o Given("href", address) \o Given("rel", relation) \o "/>"
HTMLHeader(title, links, rules) ==
    LET start == "<meta charset=\"UTF-8\">\n<title>" \o title \o "</title>"
    IN  Element("head", "", Lines(<<start, Lines(links), HTMLStyleSheet(rules)>>))
HTMLBody(content) == Element("body", "", content)
HTMLDocument(head, body, scripts) ==
    "<!DOCTYPE html>\n" \o Element("html", "", head \o "\n" \o body \o "\n" \o Lines(scripts))

HTMLScriptFile(address) == "<script" \o Given("src", address) \o "></script>"
HTMLScript(statements) == Element("script", "", Lines(statements))
LOCAL ById(id) == "document.getElementById(\"" \o id \o "\")"
HTMLJSLineElems(start, end) == ById(start) \o ", " \o ById(end)
LOCAL Leader(start, end, gap, colour, size, more) ==
    LET options == "{color: '" \o colour \o "', size: " \o size \o more \o "}"
    IN  "new LeaderLine(" \o HTMLJSLineElems(start, end) \o gap \o options \o ")"
HTMLJSLine(start, end, colour, size) == Leader(start, end, ", ", colour, size, "")
HTMLJSLineDash(start, end, colour, size) == Leader(start, end, ",  ", colour, size, ", dash: true")
HTMLJSNavigationKey(key, address) ==
    Block("if(key == '" \o key \o "')", "window.location.replace(\"" \o address \o "\");")
HTMLJSKeyListener(handlers) ==
    Block("window.onkeyup = function(event) ", "let key = event.key.toUpperCase();\n" \o Lines(handlers))
====
