"""A student's variables are kept apart from the lesson's."""

import pytest
from notebook_shell import new_shell

from rugbylab.lessons.cells import lesson_path, read_cells

CELLS = [cell for cell in read_cells(lesson_path(5)) if cell.cell_type == "code"]
LOAD = next(cell for cell in CELLS if cell.source.startswith("squad = "))
CHECK = "\n_ = exercises.claim.check('c')"


@pytest.fixture
def run():
    with new_shell() as run:
        for cell in CELLS[1:3]:
            run(cell.source)
        yield run


def lessons_own(run, code):
    return run(code, cell_id=LOAD.id)


@pytest.mark.parametrize("ending", [CHECK, ""], ids=["an answer", "a new cell"])
@pytest.mark.parametrize(
    "code",
    ["squad = squad.head(3)", "squad.loc[squad.index[3:]] = np.nan"],
)
def test_the_student_sees_their_value_and_the_lesson_its_own(run, code, ending):
    run(code + ending)
    assert run("squad.TD.count()") == "3"
    assert lessons_own(run, "squad.TD.count()") == "16"
    assert run("squad.TD.count()") == "16"


def test_only_a_clash_gets_a_notice(run):
    assert (
        run("fresh = squad.describe()[['TD']].to_numpy(), squad['TD'], squad.loc[1]")
        == ""
    )
    assert "HTML" in run("squad['new'] = 1")
    assert run("'new' in mine.squad") == "True"


def test_mine_keeps_a_value_and_new_names_simply_stay(run):
    run("squad, fresh = 7, 8" + CHECK)
    lessons_own(run, "pass")
    assert run("mine.squad, fresh") == "(7, 8)"


def test_a_builtin_a_deletion_and_an_error_do_no_harm(run):
    with pytest.raises(ZeroDivisionError):
        run("len = 3\ndel squad\n1 / 0" + CHECK)
    assert lessons_own(run, "len(squad)") == "16"


def test_an_answer_starts_afresh_each_time(run):
    for _ in range(2):
        run("squad = squad.drop(columns='TD')" + CHECK)
    assert run("print('TD' in squad)\n_ = exercises.p_value.check(0)") == "True"


def test_an_answer_sees_the_working_in_a_new_cell(run):
    run("squad = 5")
    assert run("print(squad)" + CHECK) == "5"


def test_a_labs_steps_build_on_each_other_whatever_runs_between(run):
    run("squad = 1\nexercises.lab_1_players.check(...)")
    run("squad += 1\nexercises.lab_2_fit.check(...)")
    lessons_own(run, "pass")
    run("squad += 1\nexercises.lab_2_fit.check(...)")
    assert run("print(squad)\n_ = exercises.lab_3_load.check(...)") == "2"


def test_a_solution_neither_sees_nor_changes_the_students_work(run):
    run("squad, fresh = 1, 2" + CHECK)
    run("# Solution: click to open\nsolution = fresh = len(squad)" + CHECK)
    assert run("squad, fresh, solution") == "(1, 2, 16)"


def test_editing_the_lessons_own_cell_does_change_it(run):
    run("squad = load('super_league_2017')", cell_id=LOAD.id)
    assert lessons_own(run, "len(squad)") == "12"
