"""Other spellings of control flow. Every loop here counts `i` upwards, and runs at least once."""

from differential.generator.shape import Lines
from differential.generator.style import Style

WHOLE_LOOPS = ["for", "goto", "do-while", "endless", "continue", "switch-inside", "exit-not-taken"]
"""These visit every index."""
PARTIAL_LOOPS = ["break", "goto-out", "return", "throw", "continue-odd", "switch-odd"]
"""These visit the first index and leave out others."""
SURROUNDINGS = ["none", "switch", "do-once", "goto-over", "try"]


def loop(style: Style, kind: str, count: str, body: Lines) -> Lines:
    label, head = style.fresh("label"), f"for (int i = 0; i < {count}; i++)"

    def counted(lines: Lines) -> Lines:
        return style.braced("", ["int i = 0;", *lines])

    def left_by(statement: str) -> Lines:
        return style.braced(head, [*body, f"if (i == 1) {statement};"])

    def case(selector: str, labels: str) -> Lines:
        return style.braced(head, style.braced(f"switch ({selector})", style.braced(labels, body)))

    spellings = {
        "for": style.controlled(head, body),
        "goto": counted(
            [f"{label}:", *style.braced("", body), f"if (++i < {count}) goto {label};"]
        ),
        "do-while": counted([*style.braced("do", body), f"while (++i < {count});"]),
        "endless": counted(style.braced("for (;;)", [*body, f"if (++i >= {count}) break;"])),
        "continue": style.braced(head, ["if (i < 0) continue;", *body]),
        "switch-inside": case("i % 2", "case 0: default:"),
        "exit-not-taken": style.braced(head, ['if (i == atoi("99")) break;', *body]),
        "break": left_by("break"),
        "goto-out": [*left_by(f"goto {label}"), f"{label}:;"],
        "return": [*style.braced("[&]", left_by("return"))[:-1], "}();"],
        "throw": [*style.braced("try", left_by("throw 1")), "catch (int) {}"],
        "continue-odd": style.braced(head, ["if (i % 2) continue;", *body]),
        "switch-odd": case("i % 2", "case 0:"),
    }
    return spellings[kind]


def surround(style: Style, kind: str, lines: Lines) -> Lines:
    """Runs `lines` once, or twice for `goto-back`."""
    label, block = style.fresh("label"), style.braced("", lines)
    spellings = {
        "none": lines,
        "switch": style.braced('switch (atoi("1"))', ["case 0: break;", "case 1:", *block]),
        "do-once": [*style.braced("do", lines), "while (0);"],
        "goto-over": [f'if (atoi("0")) goto {label};', *block, f"{label}:;"],
        "try": [*style.braced("try", lines), "catch (...) { abort(); }"],
        "goto-back": ["int pass = 0;", f"{label}:", *block, f"if (++pass < 2) goto {label};"],
    }
    return style.braced("", spellings[kind]) if kind.startswith("goto") else spellings[kind]
