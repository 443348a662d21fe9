import codecs
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from kubectl_sched.documents import Limits, parse_documents, read_document, read_documents
from kubectl_sched.errors import InputError

CLEAN = "name: café\nitems:\n  - 1\n  - key: two\n"
DATA = {"name": "café", "items": [1, {"key": "two"}]}

texts = st.text(st.characters(exclude_categories=["Cs"]), max_size=8) | st.sampled_from(
    ["yes", "null", "010", "1.5", "<<", "~", "2024-01-02", "a: b", "😀", "\x7f"]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(1e-30, 1e30) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


def parse(text, **limits):
    return [document.data for document in parse_documents(text, "f.yaml", Limits(**limits))]


@given(values, st.booleans(), st.booleans())
def test_reads_what_pyyaml_writes(value, flow, unicode):
    text = yaml.safe_dump({"v": value}, default_flow_style=flow, allow_unicode=unicode)
    assert parse(text) == [yaml.safe_load(text)]


@given(values, st.sampled_from([None, 2, "\t"]))
def test_reads_what_json_writes(value, indent):
    assert parse(json.dumps({"v": value}, indent=indent)) == [{"v": value}]


@given(st.text("ab:-[]{},&*!|>'\"#%?\n\t \\\x00", max_size=20))
def test_any_text_is_read_or_refused_with_a_line(text):
    try:
        assert None not in parse(text)
    except InputError as error:
        assert 1 <= int(str(error).split(":")[1]) <= text.count("\n") + 1


@pytest.mark.parametrize(
    "raw",
    [
        pytest.param(codecs.BOM_UTF8 + CLEAN.encode(), id="bom"),
        pytest.param(CLEAN.replace("\n", "\r\n").encode(), id="crlf"),
        pytest.param(CLEAN.replace("\n", "  # note\n").encode(), id="comments"),
        pytest.param(CLEAN.rstrip().encode(), id="no-final-newline"),
        pytest.param(f"---\n# nothing\n---\n{CLEAN}...\n---\n".encode(), id="empty-documents"),
        pytest.param(json.dumps(DATA, indent="\t").encode(), id="json"),
        pytest.param(codecs.BOM_UTF16_LE + CLEAN.encode("utf-16-le"), id="utf-16-le"),
        pytest.param(codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"), id="utf-16-be"),
    ],
)
def test_other_ways_of_saving_read_the_same(tmp_path, raw):
    (path := tmp_path / "f.yaml").write_bytes(raw)
    assert read_document(path, "a thing").data == DATA


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("on", True),
        ("'on'", "on"),
        ("0644", 420),
        ("1e3", 1000.0),
        ("500m", "500m"),
        ("12:30", "12:30"),
        ("2024-01-02", "2024-01-02"),
        ("!!str 3", "3"),
    ],
)
def test_scalars_mean_what_they_do_to_kubectl(written, value):
    (seen,) = parse(f"v: {written}")
    assert (seen["v"], type(seen["v"])) == (value, type(value))


def test_what_an_alias_repeats_is_on_the_aliass_line():
    (document,) = parse_documents("- &step\n  key: 1\n- *step\n- key: 2", "f.yaml")
    assert [document.line_of((index, "key")) for index in range(3)] == [2, 3, 4]


def test_an_anchors_name_may_be_used_again():
    assert parse("[&a 1, *a, &a 2, *a]") == [[1, 1, 2, 2]]


def test_json_may_start_with_a_tab_and_escape_a_backslash():
    assert parse('\t{"v": "\\\\ud83d\\\\ude00 \\ud83d\\ude00 \x7f"}\n\t\n') == [{"v": "\\ud83d\\ude00 😀 \x7f"}]


def test_aliases_are_copies_and_own_keys_beat_merged_ones():
    (data,) = parse("a: &a {x: [1], y: 2}\nb: {y: 3, <<: *a}")
    data["a"]["x"].append(2)
    assert data["b"] == {"x": [1], "y": 3}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", r"3: duplicate key 'a' \(first on line 1\)"),
        ('{"a": 1,\n"a": 2}', "2: duplicate key 'a'"),
        ('{"a": "\\ud83d\\ude00",\n\n"a": 2}', "3: duplicate key 'a'"),
        ("a: 1\nb: [1,\n", "2: not valid YAML"),
        ("a:\n\tb: 1", "2: not valid YAML"),
        ("```yaml\na: 1\n```", "1: not valid YAML"),
        ("a:\xa0b\nc: 1", "2: not valid YAML"),
        ("a: é\nb: \x00", "2: .*control character"),
        ("a: 1\nb: !Ref x", "2: the YAML tag !Ref is not supported"),
        ("a: *b", r"1: the alias \*b"),
        ("a: &a [*a]", r"1: the alias \*a"),
        ("[a]: 1", "1: a key must be plain text"),
        ("a: {<<: 1}", "1: << merges only mappings"),
    ],
)
def test_faults_name_their_line(text, message):
    with pytest.raises(InputError, match=f"^f.yaml:{message}"):
        parse(text)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b"# only a comment\n", ":1: the file is empty"),
        (b"a: 1\n---\nb: 2\n", ":3: a second document"),
        (b"- a\n", ":1: expected a thing"),
        (b"a: 1\nb: caf\xe9\n", ":2: is not UTF-8"),
        pytest.param(b"#" * (2**20 + 1), ": is larger than the limit of 1 MiB", id="large"),
    ],
)
def test_a_file_must_hold_one_mapping(tmp_path, raw, message):
    (path := tmp_path / "f.yaml").write_bytes(raw)
    with pytest.raises(InputError, match=f"f.yaml{message}"):
        read_document(path, "a thing")


@pytest.mark.parametrize("name", ["missing.yaml", "."])
def test_unreadable_paths(tmp_path, name):
    with pytest.raises(InputError, match="cannot be read"):
        read_documents(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "limit", "needed"),
    [
        ("[[[1]]]", "depth", 3),
        ("[&a [[1]], [*a]]", "depth", 4),
        ("[1, 2, 3]", "values", 4),
        ("[&a [1, 2], *a]", "values", 7),
        ("[&a abcde, *a, *a]", "size", 15),
    ],
)
def test_limits_are_exact_and_count_aliases(text, limit, needed):
    assert parse(text, **{limit: needed}) == [yaml.safe_load(text)]
    with pytest.raises(InputError, match="the limit of"):
        parse(text, **{limit: needed - 1})


def test_default_limits_stop_deep_nesting_and_multiplying_aliases():
    with pytest.raises(InputError, match="limit of 50 levels"):
        parse("[" * 5000 + "]" * 5000)
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}' if n else 'x'] * 10)}]" for n in range(12)]
    with pytest.raises(InputError, match=":5: past the limit of 100,000 values"):
        parse("\n".join(levels))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("location", "line"), [((), 3), (("items",), 4), (("items", 1, "key"), 6), (("items", 0, "absent"), 5)]
)
def test_lines(newline, location, line):
    (document,) = parse_documents(f"# note\n---\n{CLEAN}".replace("\n", newline), "f.yaml")
    assert document.line_of(location) == line


@pytest.mark.parametrize("text", ['{"a"\n: 1, "b"\n\n\t:\n"c"}', '{"x": "\\" :", "%s": [1]}' % ("k" * 2000)])
def test_json_keys_that_yaml_would_refuse_are_read(text):
    assert parse_documents(text, "a.json")[0].data == json.loads(text)
