"""The open question as JSON."""

from launcher.table.question import HowMany, OpenQuestion
from launcher.views.shapes import QuestionJson
from rules.wording import Message, Translator


def question_json(open_question: OpenQuestion, wording: Translator) -> QuestionJson:
    question_id, question, words = open_question
    counted = question if isinstance(question, HowMany) else None
    return {
        "id": question_id,
        "kind": question.kind,
        "text": wording.say(words),
        "options": [
            {"value": option.value, "text": wording.say(Message("ask.option", option=option.label))}
            for option in question.options
        ],
        "offered": question.offered,
        "least": counted.least if counted else None,
        "most": counted.most if counted else None,
    }
