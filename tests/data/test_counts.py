import openpyxl
import pytest

from recmem.base.errors import InputError
from recmem.data.design import Tree

NAMES = ("hit", "NA", "c2", "c10")
COUNTS = [(30, 10, 0, 40), (25, 15, 12, 8)]
NAMED = "participant,hit,NA,c2,c10\n007,30,10,0,40\nNA,25,15,12,8\n"
TREES = {"task": "old-new", "scale": 2, "trees": [{"stimulus": "new"}, {"stimulus": "old"}]}


def contents(data):
    return [(dataset.participant, dataset.counts) for dataset in data.datasets]


@pytest.mark.parametrize(
    ("text", "participants", "names"),
    [
        (NAMED, ["007", "NA"], NAMES),
        (
            "Study 1; counts\n\n" + NAMED.replace(",", ";").replace("30", "30,0"),
            ["007", "NA"],
            NAMES,
        ),
        (NAMED.replace("participant", ""), ["007", "NA"], NAMES),
        (",hit,NA,,c2,c10,\n,30,10,,0,40,\n,25,15,,12,8,\n", ["1", "2"], NAMES),
        ('"hit" "NA" "c2" "c10"\n"a b" 30 10 0 40\n"c" 25 15 12 8\n', ["a b", "c"], NAMES),
        ("Counts by person\nhit\tNA\tc2\tc10\n30\t10\t0\t40\n25\t15\t12\t8", ["1", "2"], NAMES),
        ("1,2,4,3\n30,10,0,40\n25,15,12,8\n", ["1", "2"], ("1", "2", "4", "3")),
        ("  30 10  0 40\n  25 15 12  8\n", ["1", "2"], ("V1", "V2", "V3", "V4")),
    ],
)
def test_tables_as_they_are_saved(read, text, participants, names):
    data = read(text, "counts")
    assert contents(data) == list(zip(participants, COUNTS, strict=True))
    assert (data.datasets[0].categories, data.datasets[0].design) == (names, None)
    assert data.trials is None


@pytest.mark.parametrize(
    ("heading", "remarks"), [("Remarks", ("tired", "2")), ("x", ("", "late")), ("x", ("ok", "ill"))]
)
def test_a_column_of_remarks_is_no_category(read, heading, remarks):
    lines = zip(NAMED.split(), (heading, *remarks), strict=True)
    data = read("\n".join(map(",".join, lines)), "counts")
    assert [dataset.counts for dataset in data.datasets] == COUNTS


def test_one_participant_without_a_header(read):
    assert contents(read("30 10 0 40", "counts")) == [("1", COUNTS[0])]


def test_a_workbook(read, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Counts"], [None, "participant", *NAMES], [None, 7, *COUNTS[0]]]:
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    assert contents(read(None, "counts", "data.xlsx")) == [("7", COUNTS[0])]


def test_a_header_of_numbers_is_known_by_the_models_categories(read):
    text = "11,12,21,22\n30,10,0,40\n"
    assert contents(read(text, "counts", names=["11", "12", "21", "22"])) == [("1", COUNTS[0])]
    with pytest.raises(InputError, match="could be counts or the numbers of categories"):
        read(text, "counts")


def test_sessions_ignored_columns_and_exclusions(read):
    text = "id,session,lab,age,a,b\n1,x,A,20,3,4\n1,y,A,20,5,6\n2,x,B,30,7,NA\n3,x,A,40,0,0\n"
    data = read(text, "counts", columns={"participant": "id", "ignore": "age"}, keep={"lab": "a"})
    assert [(d.session, d.counts) for d in data.datasets] == [("x", (3, 4)), ("y", (5, 6))]
    assert data.exclusions.to_numpy().tolist() == [
        ["x", "all", "2", "filtered by lab", 7],
        ["x", "all", "3", "no trials", 0],
    ]


def test_a_row_of_totals_is_not_a_participant(read):
    data = read(NAMED + "Total,55,25,12,48\n", "counts")
    assert [dataset.counts for dataset in data.datasets] == COUNTS
    assert data.exclusions["reason"].tolist() == ["total of the other rows"]
    assert len(read(NAMED + "p3,55,25,12,48\n", "counts").datasets) == 3


def test_trees_give_counts_a_design(read):
    dataset = read(NAMED, "counts", **TREES).datasets[0]
    assert (dataset.design.trees, dataset.counts) == ((Tree("new"), Tree("old")), COUNTS[0])
    assert read(NAMED, "counts", reverse=True, **TREES).datasets[0].counts == (10, 30, 40, 0)
    shuffled = "old_2,old_1,new_1,new_2\n40,0,30,10\n"
    assert read(shuffled, "counts", **TREES).datasets[0].counts == COUNTS[0]
    with pytest.raises(InputError, match="looks reversed"):
        read("a,b,c,d\n10,30,40,0\n", "counts", **TREES)


def test_mdt(read):
    text = "Participant 1\r\n10 5\r\n2\t7\r\n=====\r\n\r\nMüller\r\n2 1\r\n10 0\r\n===\r\n"
    data = read(text, "counts", "data.mdt", "cp1252")
    assert contents(data) == [("Participant 1", (7, 5)), ("Müller", (1, 0))]
    assert data.datasets[0].categories == ("2", "10")
    same_titles = read("Data\nb 1\na 2\n===\nData\na 4\nb 3", "counts", "data.mdt")
    assert contents(same_titles) == [("1", (1, 2)), ("2", (3, 4))]


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        (NAMED.replace("15", "-1"), {}, "row 3, column 'NA': '-1' is not a count"),
        ("a,b,c,d\n.8,.2,.3,.7\n", {}, "row 2: these look like proportions"),
        ("a,b,c,d\n66.7,33.3,25,75\n", {}, "row 2: these look like percentages"),
        (NAMED.replace("12", ""), {}, "row 3, column 'c2': an empty cell .*Write 0"),
        (NAMED.replace("12", "1.000"), {}, "decimals or thousands"),
        (NAMED.replace("12", "1e30"), {}, "recmem's limit"),
        (NAMED.replace("NA,25", "007,25"), {}, "row 3: participant '007' already .*row 2"),
        ("lab,a,b\nx,1,2\n", {}, "column 'lab': 'x' .*'ignore'"),
        ("a,,b\n3,1,2\n", {}, "column without a name"),
        (NAMED, TREES | {"scale": 3}, "2 trees of 3 points make 6 counts, but .* has 4"),
        ("T\n1 5\n2 -3\n", {"name": "d.mdt"}, "line 3, category '2': '-3' is not a count"),
        ("T\n1 5\n1 3\n", {"name": "d.mdt"}, "line 3: the category '1' appears twice"),
        ("T\n1 5\n2 3\n===\nU\n1 5\n3 3", {"name": "d.mdt"}, "line 5: the categories differ"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_mistakes_are_located(read, text, keys, message):
    with pytest.raises(InputError, match=message):
        read(text, "counts", **keys)
