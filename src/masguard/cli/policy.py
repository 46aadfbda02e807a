"""`masguard policy`: check a policy file, and print its JSON Schema."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from masguard.cli import options
from masguard.cli.guarding import line

policy = typer.Typer(no_args_is_help=True, help="Check a policy, or print its JSON Schema.")


@policy.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The policy, in YAML or JSON.")],
    target: Annotated[
        str | None, typer.Argument(metavar="[TARGET]", help="The system whose agents, tools and arguments it names.")
    ] = None,
    output: options.Output = options.Format.TEXT,
) -> None:
    """Check a policy, and its names against a system. No model is asked and no tool runs.

    Exit codes: 0 sound; 1 a rule can never apply; 2 the file is not a policy; 3 some names could not be checked.
    """
    from masguard.cli.run import quiet
    from masguard.cli.targets import load_target
    from masguard.guard import Policy
    from masguard.guard.checks import EnabledChecks
    from masguard.guard.policy_check import Problem, check_policy
    from masguard.intermediary import Intermediary
    from masguard.risks.monitoring import all_monitors

    rules, system = Policy.of(file), None
    EnabledChecks(all_monitors(), [], rules)
    if target is not None:
        with quiet():
            team = Intermediary(load_target(target))
            system = team.describe() if team.target.kind != "function" else None
    problems = check_policy(rules, system)
    if target is not None and system is None:
        problems.append(
            Problem(f"{target} shows its agents only as it runs. The guard checks their names then.", False)
        )
    if output is options.Format.JSON:
        typer.echo(json.dumps({"problems": [asdict(each) for each in problems]}, indent=1))
    elif problems:
        typer.echo("\n".join(line(("" if each.is_certain else "Not sure: ") + each.text) for each in problems))
    else:
        typer.echo(line(f"{file} is sound." + ("" if target else " Give a TARGET to check its names too.")))
    raise typer.Exit(1 if any(each.is_certain for each in problems) else 3 if problems else 0)


@policy.command()
def schema() -> None:
    """Print the JSON Schema of a policy file, for an editor."""
    from masguard.guard.policy_check import policy_schema

    typer.echo(json.dumps(policy_schema(), indent=1))
