from konkyo.contract.asking import ASK
from konkyo.knowledge.namesakes import telling_folders
from konkyo.knowledge.versions import Held
from tests.support import add

HOURS = "# Office hours\n\nThe office opens at {}."


def test_a_question_that_names_a_folder_is_answered_from_the_file_in_it(service):
    add(service, {"tokyo/hours.md": HOURS.format("9:00")})
    add(service, {"osaka/hours.md": HOURS.format("8:30")})
    for site, time, other in (("Osaka", "8:30", "9:00"), ("Tokyo", "9:00", "8:30")):
        answer = service.call(ASK, ASK.parse({"text": f"When does the {site} office open?"}))
        assert time in answer.generated_response
        assert other not in answer.generated_response


def test_only_the_folders_that_tell_namesakes_apart_count():
    names = ["sites/tokyo/hours.md", "sites/osaka/hours.md", "sites/osaka/parking.md", "pay.md", "2025/pay.md"]
    assert telling_folders(dict.fromkeys(names, Held(address="", entries=1))) == {
        names[0]: ["tokyo"],
        names[1]: ["osaka"],
        names[4]: ["2025"],
    }
