"""Ask the agent, evaluate it, or serve its tools. README.md has examples."""

import argparse
import asyncio
import logging
import sys

from agent import ask_agent
from evals import make_suite
from pydantic_ai import AgentRunError, UserError
from runs import task_for
from server import make_server


def ask_the_user(name: str, arguments: dict) -> bool:
    try:
        return input(f"Allow {name} with {arguments}? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:  # nobody is there to say yes
        return False


def ask(model: str, request: str) -> None:
    server, _ = make_server()
    try:
        print(asyncio.run(ask_agent(request, model, server, ask_the_user)).output)
    except (AgentRunError, UserError) as error:
        sys.exit(f"The agent stopped: {error}")


def evaluate(model: str) -> None:
    report = make_suite().evaluate_sync(task_for(model), repeat=3, max_concurrency=1)
    report.print(include_reasons=True)
    try:
        report.assert_passed()
    except AssertionError as error:
        sys.exit(str(error))


def serve() -> None:
    server, _ = make_server()
    server.run()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING)  # or MCPServer turns on INFO for every library
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for command, names in {ask: ["model", "request"], evaluate: ["model"], serve: []}.items():
        options = commands.add_parser(command.__name__)
        options.set_defaults(command=command)
        for name in names:
            options.add_argument(name)
    given = vars(parser.parse_args())
    given.pop("command")(**given)
