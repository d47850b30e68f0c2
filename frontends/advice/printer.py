"""Prints each answer of `tabiya advise` in the form that was asked for."""

import json
from dataclasses import dataclass

from tabiya.advisor.advice import Advice
from tabiya.advisor.features.index import Comparison, compare_with
from tabiya.common.errors import InputError
from tabiya.frontends.console.streams import notify


@dataclass
class Printer:
    as_json: bool
    details: bool
    #: Which precedent to set beside the position, from 1; None for the short answer.
    explain_with: int | None
    metric: str
    answers: int = 0
    errors: int = 0

    def advice(self, advice: Advice) -> None:
        comparison = self._comparison(advice)
        if self.as_json:
            fields = advice.to_dict()
            if self.explain_with:
                fields["comparison"] = comparison and {
                    "precedent": comparison.precedent.id,
                    "fen": comparison.fen,
                    "index": comparison.index,
                }
            print(json.dumps(fields), flush=True)
        else:
            self._show(advice, comparison)
        self.answers += 1

    def error(self, line: int, error: InputError) -> None:
        self.errors += 1
        if self.as_json:
            print(json.dumps({"error": str(error)}), flush=True)
        else:
            notify(f"Line {line}: {error}")

    def _show(self, advice: Advice, comparison: Comparison | None) -> None:
        from tabiya.frontends.advice.screen import show_advice
        from tabiya.frontends.console.layout import new_console

        # That the game is over is the answer itself, and stands beside the board.
        for notice in advice.notices if advice.move else advice.notices[:-1]:
            notify(notice)
        console = new_console()
        if self.answers:
            console.print()
        show_advice(advice, console)
        if self.details:
            from tabiya.frontends.advice.details import show_details

            show_details(advice, console)
        if self.explain_with:
            from tabiya.frontends.advice.explanation import show_explanation

            show_explanation(advice, comparison, console)

    def _comparison(self, advice: Advice) -> Comparison | None:
        if not self.explain_with or not advice.precedents:
            return None
        if self.explain_with > len(advice.precedents):
            notify(f"Only {len(advice.precedents)} precedents are listed: comparing with the last.")
        return compare_with(advice.precedents[: self.explain_with][-1], self.metric)
