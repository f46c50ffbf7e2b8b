"""The open question as JSON."""

from launcher.table.question import HowMany, OpenQuestion
from launcher.views.shapes import QuestionJson
from rules.wording import Message, Translator


def question_json(open_question: OpenQuestion, wording: Translator) -> QuestionJson:
    question = open_question.question
    counted = question if isinstance(question, HowMany) else None
    return {
        "id": open_question.id,
        "kind": question.kind,
        "text": wording.say(open_question.words),
        "options": [
            {"value": option.value, "text": wording.say(Message("ask.option", option=option.label))}
            for option in question.options
        ],
        "offered": question.offered,
        "least": counted.least if counted else None,
        "most": counted.most if counted else None,
    }
