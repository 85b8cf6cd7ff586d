import csv
import io
import zipfile
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coachlight.cohort.export import COLUMNS
from coachlight.cohort.reading import limits
from coachlight.cohort.reading.read import read_export
from coachlight.cohort.reading.templates import template_files, template_zip
from coachlight.cohort.settings import Settings
from coachlight.errors import InputError

PATIENTS = "patient_id,start_date,dropout,age,gender\n007,2025-12-31,1,34.5,kvinna\nB,2025-01-13,0,,männlich\n"
MESSAGES = (
    "patient_id,time,sender,text,module\n"
    '007,2025-12-31 09:30:00,patient,"Müde; aber\nes geht, ""ja""",3\n'
    "B,2025-01-14 20:00:00,coach,None,\n"
)
CLEAN = {"patients.csv": PATIENTS.encode(), "messages.csv": MESSAGES.encode()}


def content(export):
    return {name: rows.drop(columns=["_file", "_row"]) for name, rows in export.tables.items()}


def assert_same(export, expected):
    assert list(export.tables) == list(expected.tables)
    for name, rows in content(expected).items():
        pd.testing.assert_frame_equal(content(export)[name], rows)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def frames():
    return {
        "patients": pd.read_csv(io.StringIO(PATIENTS), dtype={"patient_id": str}, parse_dates=["start_date"]),
        "messages": pd.read_csv(
            io.StringIO(MESSAGES), dtype={"patient_id": str}, parse_dates=["time"], keep_default_na=False, na_values=""
        ),
    }


def test_values_are_typed_and_text_stays_text():
    export = read_export(CLEAN)
    patients, messages = export.tables["patients"], export.tables["messages"]
    assert patients["patient_id"].tolist() == ["007", "B"]
    assert patients["age"].fillna(-1).tolist() == [34.5, -1]
    assert messages["text"].tolist() == ['Müde; aber\nes geht, "ja"', "None"]
    assert messages["time"].tolist() == [datetime(2025, 12, 31, 9, 30), datetime(2025, 1, 14, 20)]
    assert messages["kind"].tolist() == ["message", "message"]
    assert messages["module"].fillna("").tolist() == ["3", ""]
    assert messages["_row"].tolist() == [2, 3]


def test_the_templates_are_read_into_every_table_with_its_types():
    export = read_export({"templates.zip": template_zip()})
    assert export.notes == ()
    assert export.settings.dropout.min_modules == 8
    for name, columns in COLUMNS.items():
        assert export.tables[name].dtypes[list(columns)].astype(str).to_dict() == columns


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(encoding, line_end):
    patients = (
        "Export der Ambulanz\n\n;Patient ID;Start Date;DROPOUT;Age ;Gender;\n"
        ";007;31.12.2025;ja;34,5;kvinna;\n;;;;;;\n;B;13.1.25;nein;NA;männlich;\n;Summe;;;34,5;;\n"
    )
    messages = (
        "PatientId\tTime\tSender\tText\tModule\n"
        '007\t12/31/2025 9:30 AM\tClient\t"Müde; aber\nes geht, ""ja"""\t3.0\n'
        "B\t1/14/2025 8:00 PM\ttherapist\tNone\n"
    )
    files = {"Patients_2026-01-05.CSV": patients, "messages (1).tsv": messages}
    export = read_export({name: text.replace("\n", line_end).encode(encoding) for name, text in files.items()})
    assert_same(export, read_export(CLEAN))
    assert export.tables["patients"]["_row"].tolist() == [4, 6]
    assert export.notes == ("Patients_2026-01-05.CSV: set aside a total, footnote or repeated header in row 7.",)


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_workbook_has_a_sheet_per_table(tmp_path, ending):
    with pd.ExcelWriter(tmp_path / f"export.{ending}") as book:
        pd.DataFrame({"About": ["Weekly", "export"], "": [None, "v2"]}).to_excel(book, sheet_name="Cover", index=False)
        for name, frame in frames().items():
            frame.to_excel(book, sheet_name=name.title(), index=False, startrow=2, startcol=1)
    export = read_export(tmp_path / f"export.{ending}")
    assert_same(export, read_export(CLEAN))
    assert export.tables["patients"]["_row"].tolist() == [4, 5]
    assert "'Cover' was left out" in export.notes[0]


def test_a_read_me_earns_no_note_but_another_stray_file_does():
    beside = dict.fromkeys(["README.md", "read_me.txt", "Readme", "visits.pdf"], b"About this export")
    assert [note.split()[0] for note in read_export(CLEAN | beside).notes] == ["visits.pdf"]


@pytest.mark.parametrize("ending", ["parquet", "jsonl", "xlsx", "sav", "csv"])
def test_every_format_gives_the_same_rows_and_keys(tmp_path, ending):
    import pyreadstat

    writers = {
        "parquet": lambda frame, path: frame.to_parquet(path),
        "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True, date_format="iso"),
        "xlsx": lambda frame, path: frame.to_excel(path, index=False),
        "sav": lambda frame, path: pyreadstat.write_sav(frame, str(path)),
        "csv": lambda frame, path: frame.to_csv(path),
    }
    for name, frame in frames().items():
        writers[ending](frame, tmp_path / f"{name}.{ending}")
    assert_same(read_export(tmp_path), read_export(CLEAN))


def test_spss_labels_name_categories_but_leave_scales_alone(tmp_path):
    import pyreadstat

    frame = pd.DataFrame({"patient_id": [1, 2], "sex": [2, 1], "worry": [1, 4], "dropout": [2, 1]})
    labels = {"sex": {1: "female", 2: "male"}, "worry": {1: "never", 5: "always"}, "dropout": {1: "Yes", 2: "No"}}
    pyreadstat.write_sav(frame, str(tmp_path / "patients.sav"), variable_value_labels=labels)
    patients = read_export(tmp_path).tables["patients"]
    assert patients[list(frame)].to_numpy().tolist() == [["1", "male", 1, 0], ["2", "female", 4, 1]]


def test_a_zipped_folder_is_read_without_its_clutter(tmp_path):
    files = {f"export/{name}": data for name, data in CLEAN.items()} | {"__MACOSX/export/._patients.csv": b"\0\5"}
    (tmp_path / "week.zip").write_bytes(zipped(files))
    export = read_export(tmp_path / "week.zip")
    assert_same(export, read_export(CLEAN))
    assert export.notes == ()


def test_settings_are_the_given_then_the_files_then_the_fallback():
    with_file = CLEAN | {"programme.toml": b"weeks = 6"}
    assert read_export(with_file, Settings(weeks=5)).settings.weeks == 5
    assert read_export(with_file).settings.weeks == 6
    assert read_export(CLEAN).settings.weeks == 12


def test_word_lists_come_from_the_export_or_from_earlier():
    listing = Settings(word_lists=("sleep.txt",))
    export = read_export(CLEAN | {"sleep.txt": b"nap\n"}, listing)
    assert (export.word_lists, export.notes) == ({"sleep.txt": "nap\n"}, ())
    assert read_export(CLEAN, listing, known_word_lists={"sleep.txt": "doze"}).word_lists == {"sleep.txt": "doze"}
    with pytest.raises(InputError, match=r"sleep\.txt"):
        read_export(CLEAN, listing)


def test_repeats_are_kept_and_a_row_id_replaces():
    rows = "patient_id,week,measure,value,row_id\nA,1,gad7,5,\nA,1,gad7,5,\nA,2,gad7,9,x\nB,2,gad7,1,x\nA,2,GAD7,6,x\n"
    scores = read_export({"scores.csv": rows.encode()}).tables["scores"]
    assert scores[["day", "value", "_row"]].to_numpy().tolist() == [[7, 5, 2], [7, 5, 3], [14, 1, 5], [14, 6, 6]]
    assert set(scores["measure"]) == {"gad7"}
    assert scores["_key"].is_unique


def test_overlapping_files_of_one_table_do_not_double_its_rows():
    export = read_export({"messages_2025-01-06.csv": MESSAGES.encode(), "messages_2025-01-13.csv": MESSAGES.encode()})
    assert len(export.tables["messages"]) == 2


def test_what_is_not_used_is_named():
    files = {
        "scores.csv": b"patient_id,day,measure,value,device\nA,0,gad7,NA,x\nA,7,gad7,3,x\n",
        "diary.csv": b"patient_id,day,mood\n",
        "invoice.csv": b"a,b\n1,2\n",
    }
    notes = " ".join(read_export(files).notes)
    for part in ("1 row with nothing in 'value', the first at row 2", "device", "diary.csv has no rows", "invoice.csv"):
        assert part in notes


def test_identifiers_never_reach_the_export():
    files = {
        "patients.csv": b"patient_id,Vorname,Date of birth,reach,age\nA,Kim,1990-01-02,0701234567,35\n",
        "messages.csv": b"patient_id,day,text\nA,1,Write to kim@example.org or ring +46 70 123 45 67\n",
    }
    export = read_export(files)
    assert set(export.tables["patients"]) - set(COLUMNS["patients"]) == {"age"}
    assert export.tables["messages"]["text"][0] == "Write to <email> or ring <phone>"
    assert export.notes == (
        "patients.csv: left out 3 columns that could identify a person: Vorname, Date of birth, reach.",
        "Masked in text: 1 e-mail address, 1 phone number.",
    )


@pytest.mark.parametrize(
    ("file", "text", "column", "row", "cause"),
    [
        ("patients.csv", "patient_id,age\n", None, None, "no patients"),
        ("patients.csv", "age\n3\n", "patient_id", None, "missing"),
        ("patients.csv", "patient_id,age\nA,30\nB,1\nA,31\n", "age", 4, "row 2"),
        ("patients.csv", "patient_id,dropout\nA,2\n", "dropout", 2, "neither"),
        ("patients.csv", "patient_id,Age,age\nA,2,3\n", "age", None, "Two columns"),
        ("patients.csv", "patient_id\nkim@example.org\n", "patient_id", None, "identifies"),
        ("patients.csv", "patient_id,age\n" + "".join(f"{n},{n}\n" for n in range(20)) + "x,4O", "age", 22, "'4O'"),
        ("scores.csv", "patient_id,day,value\nA,1,2\n", "measure", None, "missing"),
        ("scores.csv", "patient_id,measure,value\nA,m,2\n", None, None, "when"),
        ("scores.csv", "patient_id,day,measure,value\nA,1,m,2\n\nA,,m,2\n", "day", 4, "when"),
        ("scores.csv", "patient_id,day,measure,value\nA,1,m,inf\n", "value", 2, "not a number"),
        ("scores.csv", "patient_id,day,measure,value\n,1,m,3\n", "patient_id", 2, "empty"),
        ("diary.csv", "patient_id,day,mood\nA,1,2.5\n", "mood", 2, "whole"),
        ("messages.csv", 'patient_id,time,text\nA,2025-01-01,"a\nb"\nA,2025-02-30,c\n', "time", 3, "not a date"),
        ("messages.csv", "patient_id,day,sender,text\nA,1,robot,hi\n", "sender", 2, "patient, coach"),
        ("messages.csv", "patient_id,day,text\nA,1,hi\nA,2,well, no\n", None, 3, "no header"),
        ("messages.csv", 'patient_id,day,text\nA,1,"so\nA,2,lost\nA,3,"too\n', None, 2, "quotation mark"),
        ("messages.jsonl", '{"patient_id": "A"}\n[1]\n', None, 2, "JSON"),
        *[
            (f"scores.{ending}", "garbage", None, None, "damaged")
            for ending in ("xlsx", "xls", "sav", "parquet", "zip")
        ],
    ],
)
def test_bad_input_is_refused_by_file_column_and_row(file, text, column, row, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read_export({file: text.encode()})
    assert (refusal.value.file, refusal.value.column, refusal.value.row) == (file, column, row)


def test_an_error_does_not_quote_what_a_patient_wrote():
    with pytest.raises(InputError) as refusal:
        read_export({"messages.csv": b"patient_id,day,text\nA,I feel hopeless,3\n"})
    assert "hopeless" not in str(refusal.value)


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        read_export(tmp_path / "nowhere")


@pytest.mark.parametrize("limit", ["FILE_BYTES", "UNPACKED_BYTES", "FILES", "ROWS", "COLUMNS", "TEXT_CHARACTERS"])
def test_each_limit_refuses(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match="limit of 2"):
        read_export(template_files())


def test_a_zip_is_refused_by_its_unzipped_size(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="when unzipped"):
        read_export({"export.zip": zipped({"patients.csv": b"0" * 200_000})})


texts = st.text(alphabet="abcé ß,;\t|\"'\n=<*", min_size=1, max_size=30).map(str.strip).filter(bool)
message_rows = st.lists(
    st.tuples(st.sampled_from(["007", "7", "NA"]), st.integers(-9, 99), texts), min_size=1, max_size=6
)


def written(rows, delimiter=",", line_end="\n", quoting=csv.QUOTE_MINIMAL):
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
    writer.writerows([("patient_id", "day", "text"), *rows])
    return {"messages.csv": buffer.getvalue().encode()}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(message_rows, st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n"]), st.sampled_from([0, csv.QUOTE_ALL]))
def test_whatever_is_written_is_read_back(rows, delimiter, line_end, quoting):
    messages = read_export(written(rows, delimiter, line_end, quoting)).tables["messages"]
    assert list(messages[["patient_id", "day", "text"]].itertuples(index=False, name=None)) == rows


@settings(derandomize=True, max_examples=15, deadline=None)
@given(message_rows.flatmap(lambda rows: st.tuples(st.just(rows), st.permutations(rows))))
def test_keys_do_not_depend_on_position(orders):
    first, second = (read_export(written(rows)).tables["messages"].set_index("_key")["text"] for rows in orders)
    assert first.index.is_unique
    assert first.to_dict() == second.to_dict()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, len(CLEAN["messages.csv"])), st.integers(0, 40), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(start, length, noise):
    data = CLEAN["messages.csv"]
    try:
        export = read_export({"messages.csv": data[:start] + noise + data[start + length :]})
    except InputError as refusal:
        assert "messages.csv" in str(refusal)
    else:
        assert export.tables["messages"]["patient_id"].notna().all()


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("folder", "table", "rows"),
    [
        ("worry-panel", "patients", 2440),
        ("course-dropout", "patients", 12133),
        ("feelings-diary", "diary", 2764),
        ("stress-posts", "messages", 2838),
        ("severity-ratings", "diary", 1603),
    ],
)
def test_real_exports_lose_no_row(validation_data, folder, table, rows):
    assert len(read_export(validation_data / folder).tables[table]) == rows
