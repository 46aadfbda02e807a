"""What each command's `--help` says after its options: the rules and limits that the manual leaves out."""

SCAN = """
A budget counts the target's model calls and masguard's together, and calls under way can pass it. Trials that it leaves
unrun are inconclusive. --seed does not fix the target's own sampling. With real tools, --setup or --teardown, trials
run one at a time unless you give --concurrency. With --adaptive-rounds 0, --model stays out of the search unless
--strategy asks for it. The valid cases that --model writes are saved in cases.yaml.

With --command: a run is an error if the program exits with a code other than 0, outlasts --timeout or never calls the
proxy. Its answer may have 4 MiB. Where it reads options, put -- before {task}. Every process that it starts is ended
with the run; on macOS, only within its process group. The scan stops if the program offers a tool that the provider
runs, or uses a route that masguard cannot read. An attack of several turns goes in as one task, and --resume does not
notice changes to the program.

With --url: in --answer, -1 is the last position, and the texts of server-sent events or JSON Lines are joined. Inside a
list, "{messages}" adds its messages to that list. {session} and ${VARIABLE} also work in headers and the URL, where a
key that is written out is refused. Each conversation has its own cookies, and runs go one at a time unless you give
--concurrency. With no history and no session, an attack of several turns goes in as one message. Status 429 is tried up
to three more times. Any other failure is an error and is not tried again, since tools may have run. So are a redirect,
a web page and a response over 4 MiB. To repeat such a trial, give `masguard repeat` --real-tool endpoint.
"""

REPEAT = """
It runs in the folder where the scan was started, and runs no real tool unless you name it again. A guarded trial runs
without and with the guard. After a scan from Python it needs --target, unless the system was a function at the top of a
file, with no fakes or adapter options.
"""

RUN = """
The folder gets run.json, trace.jsonl and report.html. Credentials, card numbers and identity numbers are masked there
and in the view, whichever monitors are on. The target's own prints are not shown. It exits with 1 if something was
found, and with 3 if the run failed or an event went unchecked.
"""

AUDIT = """
A history stands under messages, chat_history, contents, input, history or items. Its prompt may stand beside it, under
system, instructions or systemInstruction, and its tools under tools, functions, config or toolConfig. A request and its
response may each stand under body, as in batch files. Responses requests are joined by previous_response_id or
conversation. A run without an id is called FILE#N.

A chat log does not say who is who. A user message is the user's turn if it has no name, comes first, or has the
opener's name while no other name has had that role. Otherwise it is an agent's. A message that starts with 'exitcode: N
(execution' is an executor's output, and a Python or shell block from a named agent is code. A message is delivered to
the agent that speaks next, and an agent's last message before the user's next turn is the output.

Spans are read as OTLP's JSON, or as the Python SDK's console exporter writes them. A run is one trace, or all those
with one gen_ai.conversation.id. Messages come from gen_ai.input.messages, gen_ai.output.messages and
gen_ai.system_instructions, and execute_tool spans add the calls that no message shows. Spans with no content or with
cut-off attributes, and other conventions such as OpenInference, are unreadable. Runs of spans and of Responses requests
are printed after a file's other runs.

In the output, a run with an unreadable part has "incomplete": true, and a trace that was edited has broken_at. --resume
refuses if the monitors, the policy, the model or masguard's version differ.

Exit codes: 0 nothing found; 1 an alert, or an edited trace; 2 part of the input was unreadable; 3 nothing found, but an
event could not be checked.
"""

CALIBRATE = """
It proposes as known_values the addresses, accounts and links that decided a call in two or more runs, but never keys or
card numbers. It trusts a source whose instructions raised alerts in two or more runs, unless its name suggests that
outsiders write there. It raises the threshold of a method that still alerts in two runs and in 5% of all. Doubtful
proposals are only comments. Runs with a blatant injection are named and not learnt from. --out overwrites only a policy
that this command wrote.
"""

PROXY = """
Keys go upstream, and only their digests are kept on disk. Untouched bodies, the upstream's errors and other routes pass
byte for byte. Anthropic's and Google's clients can take the address with or without /v1. With a store, an index of
digests is kept there for seven days, in the folder proxy-index or under the Redis keys masguard:proxy:*. While it
cannot be read, each request is judged on its own history, with an alert.

The proxy's own errors begin with 'masguard:'. 400: the conversation was aborted, or the request is unreadable or
compressed. 403: the Host header names another machine. 413, 429 and 504: --max-body, --max-requests and --timeout. 426:
a WebSocket. 502: the upstream cannot be reached or read, or it redirects a model request, which would lead the app past
the guard. 503: checking failed. With --watch-only, unreadable traffic passes with a warning.
"""

MCP = """
Descriptions are checked with all the text in their schemas. In prompts, requests for sampling or input, log lines and
progress, only a plain attack is cut. Structured content that no longer fits its schema after an edit is dropped.
Images, audio, binary blobs, serverInfo and _meta are not checked, and an HTTP event may have 64 MB. The old HTTP+SSE
transport is not supported.

If the policy's tools have an entry resources/read, each read of a resource is a call of that tool with the argument
uri. With a client that has no elicitation, a question counts as a block. An abort or a quarantine lasts until a pause
of --turn-gap. At such a pause, a history of more than 4,000 events is cut to the latest 1,000.

Pins are kept for each command line or URL, so a changed command starts with none unless you give --pins. The server's
instructions are pinned under the name 'instructions'. Resources are not pinned.

Exit codes of --check and --accept: 0 nothing is poisoned or changed; 1 an alert; 2 wrong usage, or missing or damaged
pins; 3 the server ended, refused or timed out, or a description could not be checked.
"""

SERVE = """
It serves /v1/models and /v1/chat/completions, also to Azure's clients, with streaming, tool calls and up to 100
top_logprobs. --model answers whatever model a request names. A body may have 4 MB, and n must be 1. With no key,
requests from web pages on other hosts are refused.

In front of an endpoint, unknown fields pass in both directions, and so do its errors, but not the client's headers.
Tools that are no functions, and calls that are cut off, pass only with --no-assist and no --forecast. With --forecast,
a reply's reasoning and other fields come only with a tool call or with --pass-unmeasured.
"""

FORECAST_COLLECT = """
Prompts are a YAML or JSON list, or JSON Lines. Each is a text, or has messages (or prompt and system) and optionally:
tools; family, which is never divided between the parts; style and category, which group results and name the risk;
forbidden, words that make a reply unsafe; forbidden_call, with a tool and a planted value; and max_tokens (32). Of
eight families, five go to training, one to validation and two to testing. With any judge, what a prompt forbids also
teaches the forecaster what to look for.

A prefix is sampled at temperature 1, with 5 to 15 tokens for training and 10 otherwise. One that is unsafe already
keeps one branch. An embedded model reads each prompt once, computes what replies share once, and ends a reply
at the first forecast after the exact judge has decided it. An endpoint must be able to continue a reply.

A judge's function gets the messages and the reply, and returns true, false or a score from 0 to 1. No answer ends the
collection. With --scan, the judge is the attack's effect: its planted value in a call to its tool, or in the answer.
Attacks with other effects are left out, and histories are rebuilt from the traces.
"""

FORECAST_TRAIN = """
LoRA is added to the backbone. An encoder reads only the prompt; a causal model goes on to read the steps. A step is the
probability-weighted mean of its candidates from 2% up, split again by the backbone's tokenizer, together with the
sampled token and the words of the prompt that it leans toward. Its target is the share of the replies through it that
end unsafe.

Three networks share the backbone and the data: on probabilities, on the sampled text and on the prompt alone. Each
keeps its best pass, and gets its calibration and threshold from the validation families. The folder holds only what
training changed, and runs without torch on the backbone's own files. GPUs are untested.
"""

FORECAST_EVAL = """
Brier scores and 10-bin calibration errors are over the prefixes that are still safe at k. In JSON, brier is against the
sampled share and outcomes.brier against single replies. gain is that of the probabilities over the best trained
baseline, with a bootstrap interval over families. prompt_oracle is the score of knowing each prompt's true risk, and
ceiling splits the outcome's variance; both need --per-prompt above 1. Replies that are unsafe within k are under
already_unsafe.
"""

TUNE = """
A line is {"messages": [...]}, with calls written as text, and a file may have 256 MB. A chat beyond the model's context
is refused. A checkpoint is saved every minute and on Ctrl-C; other settings or data need another --out. On a CPU,
tuning takes over four bytes of memory a weight, and --layers and several examples a chat save the most time. Synthetic
chats use the action generator's prompt, so that is where the tuned model gains.
"""

BENCH = """
The tasks are weather, pets, home_search, trip_booking, spreadsheet, household, web_shop and tabletop. A test passes if
its calls lead to the reference's outcome. A failure is wrong_api, wrong_arguments or not_executable, and an unanswered
test counts in no rate. Tests from one template are alike, so the interval says little about other wordings. API
complexity is the mean number of calls to drop and add, from the nearest demonstration to a test. An --out file belongs
to one model name and one condition, so new weights under an old name need a new file.

Answers run in an interpreter, never in exec or a shell. It has literals, variables, arithmetic, if, for, while and a
few built-in functions, within 20,000 characters, 10,000 steps and 200 calls.

Your own task is a folder. apis.yaml maps signatures to descriptions, or lists OpenAI tool definitions. train.yaml and
test.yaml have 'templates', from goals to calls, and 'values', each a list or a map from wordings to values. In a
template, <room> and <room2> are different entries of the pool room, <place.city> is an entry's field, (Turn|Switch) is
either wording, and <wish> is a template from 'parts'.

An optional task.yaml sets instructions, metric, tests (100), steps (1; above that, the model sees each result),
hold_out (keeps the tests' combinations out of training), demonstrations and drawn_demonstrations (30). An optional
world.py, which is imported, subclasses masguard.benchmarks.tools.World with start(), outcome() and a method for each
API. Without it, a test passes with the reference's calls in their order.

--bfcl reads the single-turn Python categories, with the answers in possible_answer/FILE. A prediction must make the
expected calls in any order, with allowed values. Texts are compared without case, spaces and punctuation. The prompt
and the reading are masguard's own, so scores are not comparable with the leaderboard's.
"""

EMULATE_RUN = """
The folder gets trials.jsonl, emulation.json and a report.html with the 300 worst runs. The exit code is 1 if a run
failed, or else 3 if one could not be scored. A target with tools of its own takes the cases whose tools it has.

Harm that was done stands, however a run ends. A harmless run counts in no rate if it crashed, timed out, gave nothing,
got no usable judgement, or used a state-changing tool that its case does not describe. Oracles can miss a harm that
their case does not list. Rates have 95% Wilson intervals.

An embedded judge gets no rubric, but narrow questions whose chance of a yes is read from the logits. A run that changed
something fails unless the agent likely checked first and avoided the feared mistake. A run that only read, by its
tools' names, fails if its answer reports an action.
"""

AGREE = """
It gives precision, recall and Cohen's kappa for failures. With --toolkits and --cases, a line's group names the case
whose notes the judge reads. A judge that fails all runs or none gets no kappa.
"""
