"""A registration desk on Django; settings.py says how to run it.

Answers each line of input, "CLASS STUDENT REQUEST_ID [FEE]", with the outcome or "busy".
"""

import sys

import django
from sqlite_enroll import BusyError
from sqlite_enroll.django import Client

client = Client()


def enroll_and_bill(code: str, student: str, request_id: str, fee: str) -> str:
    """The seat and its invoice are committed together or not at all."""
    from school.models import Invoice

    with client.transaction():  # atomic(), but a lock that stays taken raises BusyError
        billed = Invoice.objects.filter(request_id=request_id).exists()
        outcome = client.enroll(code, student, request_id).outcome
        if outcome == "enrolled" and not billed:
            Invoice.objects.create(request_id=request_id, fee=fee)
        return outcome


django.setup()
for words in map(str.split, sys.stdin):
    try:
        answer = client.enroll(*words).outcome if len(words) == 3 else enroll_and_bill(*words)
    except BusyError:
        answer = "busy"  # not "full": send the same request again
    print(answer, flush=True)
