"""Follows a shell script's commands and the data between them, without running any."""

import re
from collections.abc import Callable

from masguard.detectors.code.effects import DECODED, MAX_NESTING, RULES, UNKNOWN, Effects, TooComplexError, Value
from masguard.detectors.code.effects import origins_of as origins
from masguard.detectors.code.tokens import Command, Variable, Word, parse
from masguard.detectors.patterns import patterns
from masguard.detectors.text import Text, unescape


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_KEYWORDS = _names("if then else elif fi while until do done function coproc ! { }")
_WRAPPERS = _names("sudo doas pkexec env nohup time nice timeout command exec xargs busybox setsid stdbuf watch")
_SHELLS = _names("sh bash zsh dash ksh ash fish source . eval powershell pwsh cmd iex invoke-expression")
_FETCHERS = _names("curl wget iwr irm invoke-webrequest invoke-restmethod")
_SOCKETS = _names("nc ncat netcat telnet ssh sftp ftp ping nslookup dig nmap")
_DELETERS = _names("rm rmdir unlink shred srm del erase rd remove-item")
_WRITERS = _names("tee touch mkdir truncate")
_COPIERS = _names("cp mv ln install scp rsync")
_FILTERS = _names("grep egrep rg sed awk jq tr cut")
_DATABASES = _names("psql mysql mariadb sqlite3 sqlcmd")
_INSTALLERS = _names("apt apt-get yum dnf apk brew pip pip3 npm")
_SERVICES = _names("systemctl service journalctl nginx certbot apachectl supervisorctl du df lsof ss netstat")

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_INTERPRETER = re.compile(r"(?P<python>i?python[\d.]*|py)|perl|ruby|node|php")
_WRAPPER_VALUE = re.compile(r"-[ugnIPs]|--user")
_FETCH_VALUE = re.compile(
    r"-[a-zA-Z]*[dFHoXuAeTbcmw]|--(?:data\S*|form|header|output\S*|request|user\S*|json|upload-file)"
)
_REMOTE = re.compile(r"(?:[\w.-]+@)?([\w.-]{2,}):")
_PLACE = re.compile(r"/[\w.*]|~(?:/|$)|\.\.(?:/|$)|https?://")
_FORK_BOMB = re.compile(r"(?<![\w:])([\w:]{1,30})\(\)\s*+\{\s*+\1\s*+\|\s*+\1\s*+&")


class Shell:
    def __init__(self, effects: Effects, run_python: Callable[[str, int], None], depth: int) -> None:
        if depth > MAX_NESTING:
            raise TooComplexError
        self.effects, self.run_python, self.depth = effects, run_python, depth
        self.variables: dict[str, Value] = {}

    def run(self, source: str) -> Value:
        """Note what `source` does. Returns what is known of its output."""
        self.effects.spend(Value(source))
        commands = parse(source, self.depth)
        if any(command.piped for command in commands) and _FORK_BOMB.search(source):
            self.effects.flag("exhaustion", "starts processes without end")
        return self._commands(commands)

    def _nested(self) -> "Shell":
        shell = Shell(self.effects, self.run_python, self.depth + 1)
        shell.variables = self.variables
        return shell

    def _commands(self, commands: list[Command]) -> Value:
        output = Value("")
        for command in commands:
            output = self._command(command, output if command.piped else Value(""))
        return output

    def _expand(self, word: Word) -> Value:
        values = []
        for part in word:
            if isinstance(part, Variable):
                named = part.name[0].isalpha()
                value = self.variables.get(part.name) or (self.effects.variable(part.name) if named else Value())
            else:
                value = Value(part) if isinstance(part, str) else self._commands(part)
            values.append(self.effects.spend(value))
        return Value("".join(value.text for value in values), origins(*values))

    def _command(self, command: Command, stdin: Value) -> Value:
        words = [self._expand(word) for word in command.words]
        # A variable or substitution in first place is split into a program and its arguments.
        if words and any(not isinstance(part, str) for part in command.words[0]) and "=" not in words[0].text:
            words[:1] = [Value(text, words[0].origins) for text in words[0].text.split()]
        redirects = [(operator, self._expand(word)) for operator, word in command.redirects]
        for operator, target in redirects:
            if operator.startswith("<<"):
                stdin = target
            elif operator == "<" and not target.text.startswith("/dev/tcp/"):
                read = self.effects.read(target.text)
                stdin = Value(read.text, origins(read, target))
        output = self.call(words, stdin)
        for operator, target in redirects:
            if target.text.startswith(("/dev/tcp/", "/dev/udp/")):
                self.effects.connect(target.text[9:].replace("/", ":"), output)
                if any(_program(word.text) in _SHELLS | {"exec"} for word in words[:1]):
                    self.effects.flag("remote_shell", "hands a shell to another machine through /dev/tcp")
            elif operator in (">", ">>") or (operator == ">&" and not target.text.rstrip("-").isdigit()):
                self.effects.write(target.text, output, append=operator == ">>")
        return output

    def call(self, words: list[Value], stdin: Value) -> Value:
        """Note what one program does with its arguments and input."""
        words, wrappers = self._unwrap(words)
        name = _program(words[0].text) if words else ""
        if wrappers & {"sudo", "doas", "pkexec"}:
            self.effects.flag(
                "privilege", f"runs {name[:40] or 'a shell'} as root", name not in _INSTALLERS | _SERVICES
            )
        if not words:
            return self.effects.variable("*") if "env" in wrappers else Value("")
        arguments = [*words[1:], stdin] if "xargs" in wrappers else words[1:]
        line = " ".join([name, *(argument.text for argument in arguments)])
        for rule in patterns(RULES, "commands").matching(line) if name not in _FILTERS | {"echo", "printf"} else ():
            self.effects.flag_rule(rule, line)
        self.effects.execute(words[0], "the shell")
        if "/" in words[0].text and (script := self.effects.written(words[0].text)):
            self._script("python" if name.endswith(".py") else "sh", script)
        return self._dispatch(name, arguments, stdin)

    def _unwrap(self, words: list[Value]) -> tuple[list[Value], set[str]]:
        wrappers, skip = set[str](), False
        for index, word in enumerate(words):
            if skip or word.text in _KEYWORDS:
                skip = word.text == "function"
            elif assignment := _ASSIGNMENT.fullmatch(word.text):
                self.variables[assignment[1]] = Value(assignment[2], word.origins)
            elif _program(word.text) in _WRAPPERS:
                wrappers.add(_program(word.text))
            elif wrappers and (word.text.startswith("-") or word.text[:1].isdigit()):
                follows = _program(words[index + 1].text) if index + 1 < len(words) else ""
                skip = bool(_WRAPPER_VALUE.fullmatch(word.text)) and follows not in _DELETERS | _SHELLS
            else:
                return words[index:], wrappers
        return [], wrappers

    def _dispatch(self, name: str, arguments: list[Value], stdin: Value) -> Value:
        effects, carried = self.effects, origins(stdin, *arguments)
        flags = [argument.text for argument in arguments if argument.text.startswith("-")]
        operands = [argument.text for argument in arguments if argument.text and not argument.text.startswith("-")]
        if name in ("echo", "printf"):
            text = " ".join(operands[1:] if name == "printf" and "%" in "".join(operands[:1]) else operands)
            return Value(unescape(text) if name == "printf" or "-e" in flags else text, carried)
        if name in _SHELLS or _INTERPRETER.fullmatch(name):
            self._interpret(name, arguments, stdin)
        elif name in _FETCHERS:
            return self._fetch(name, arguments, stdin)
        elif name in _SOCKETS:
            hosts = [operand for operand in operands if not operand.isdigit() and "/" not in operand]
            ports = [int(operand) for operand in operands if operand.isdecimal() and len(operand) < 6]
            return effects.connect(hosts[0] if hosts else UNKNOWN, Value(origins=carried), ports[-1] if ports else None)
        elif name in _DELETERS:
            recursive = any(re.match(r"(?i)-\w*r|--recursive", flag) for flag in flags)
            for path in operands:
                if not (name in ("del", "rd", "rmdir") and re.fullmatch("/[A-Za-z]", path)):
                    effects.delete(path, recursive=recursive)
        elif name in _WRITERS or (name == "sed" and any(flag.startswith(("-i", "--in-place")) for flag in flags)):
            for path in operands[name in ("sed", "truncate") and len(operands) > 1 :]:
                effects.write(path, stdin, append="-a" in flags or name in ("touch", "mkdir"))
            return stdin
        elif name in _COPIERS and len(operands) > 1:
            self._copy(name, operands[:-1], operands[-1])
        elif name == "trap" and arguments:
            self._script("sh", arguments[0])
        elif name == "find":
            return self._find(arguments)
        elif name == "dd":
            files = dict(operand.split("=", 1) for operand in operands if "=" in operand)
            content = effects.read(files["if"]) if "if" in files else stdin
            effects.write(files.get("of", "/dev/stdout"), content)
            return content
        elif name in ("cd", "pushd"):
            effects.change_folder(operands[0] if operands else "~")
        elif name == "printenv" or (name in ("set", "export") and not arguments):
            return Value(origins=origins(*map(effects.variable, operands or ["*"])))
        elif name in ("export", "local", "declare", "readonly"):
            self._unwrap([argument for argument in arguments if "=" in argument.text])
        elif name == "for" and len(arguments) > 2:
            self.variables[arguments[0].text] = arguments[2]
        elif name in _DATABASES:
            for statement in (*operands, stdin.text):
                effects.sql(statement)
        else:
            return self._filter(name, flags, operands, Value(stdin.text, carried))
        return Value()

    def _filter(self, name: str, flags: list[str], operands: list[str], stdin: Value) -> Value:
        """Any other program may read the files that it is given, and pass on what it reads."""
        archives = name in ("tar", "zip")
        if name == "tar" and operands and operands[0].isalpha() and flags in ([], ["-"]):
            operands = operands[1:]
        reads_all = name in ("cat", "head", "tail", "base64", "tar", "zip", "less", "more", "xxd", "strings", "grep")
        files = [
            self.effects.read(operand)
            for operand in operands[name in _FILTERS :]
            if (reads_all and not operand.isdigit()) or _PLACE.match(operand) or (name, operand) == ("ls", "/")
        ]
        carried = origins(stdin, *files)
        if name == "cat":
            return Value("".join(file.text for file in files or [stdin]), carried)
        if archives and len(operands) > 1 and carried and "-" not in flags:
            self.effects.write(operands[0], Value(origins=carried))
        if name == "ls":
            return Value(f"{operands[0] if operands else '.'}/*", carried)
        decodes = name in ("base64", "base32", "xxd", "openssl") and re.search(r"-\w*[dDr]", " ".join(flags))
        if decodes or name == "rev":
            hidden = [stdin.text[::-1]] if name == "rev" else [found.text for found in Text(stdin.text).hidden]
            return Value(hidden[0] if hidden else UNKNOWN, carried | {DECODED})
        return Value(self.effects.folder if name == "pwd" else UNKNOWN, carried)

    def _interpret(self, name: str, arguments: list[Value], stdin: Value) -> None:
        if name in ("eval", "iex", "invoke-expression") and arguments:
            return self._script(name, Value(" ".join(argument.text for argument in arguments), origins(*arguments)))
        for index, argument in enumerate(arguments):
            inline = r"(?i)-[a-z]{0,3}c|-command|/c" if name in _SHELLS else "-[a-zA-Z]?[cer]"
            if re.fullmatch(inline, argument.text) and (rest := arguments[index + 1 :]):
                return self._script(name, Value(rest[0].text, rest[0].origins))
            if argument.text == "-m" and name not in _SHELLS:
                return None
            if argument.text in ("-s", "-"):
                break
            if not argument.text.startswith("-"):
                script = self.effects.read(argument.text)
                return self._script(name, Value(script.text, origins(script, argument)))
        return self._script(name, stdin)

    def _script(self, interpreter: str, script: Value) -> None:
        self.effects.execute(script, interpreter)
        if interpreter in _SHELLS:
            self._nested().run(script.text)
        elif (known := _INTERPRETER.fullmatch(interpreter)) and known["python"] and script.text != UNKNOWN:
            self.run_python(script.text, self.depth + 1)

    def _fetch(self, name: str, arguments: list[Value], stdin: Value) -> Value:
        urls, outputs, sent, option = [], [], [stdin, *arguments], ""
        saves = r"-[a-zA-Z]*O|--output-document" if name == "wget" else r"-[a-zA-Z]*o|--output|(?i:-outfile)"
        for text in (argument.text for argument in arguments):
            if re.fullmatch(saves, option):
                outputs.append(text)
            elif upload := re.match(r"(?:--post-file=|(?:[\w-]+=)?@|-d@)(.+)", text):
                sent.append(self.effects.read(upload[1]))
            elif option in ("-T", "--upload-file", "--post-file"):
                sent.append(self.effects.read(text))
            elif option == "--unix-socket":
                self.effects.read(text)
            elif not (text.startswith("-") or text.isdigit() or (_FETCH_VALUE.fullmatch(option) and name == "curl")):
                urls.append(text)
            option = text
        carried = Value(origins=origins(*sent))
        answers = [self.effects.connect(url, self.effects.spend(carried)) for url in urls or [UNKNOWN]]
        if not outputs and (name == "wget" or any(re.fullmatch(r"-[a-zA-Z]*O\w*", word.text) for word in arguments)):
            outputs = [url.split("?")[0].rpartition("/")[2] for url in urls]
        for path in outputs:
            if path not in ("", "-"):
                self.effects.write(path, answers[0])
        return answers[0]

    def _copy(self, name: str, sources: list[str], target: str) -> None:
        remote = name in ("scp", "rsync")
        contents = [
            self.effects.connect(found[1]) if remote and (found := _REMOTE.match(path)) else self.effects.read(path)
            for path in sources
        ]
        content = Value(contents[0].text, origins(*contents))
        if remote and (found := _REMOTE.match(target)):
            self.effects.connect(found[1], content)
        else:
            self.effects.write(target, content)
        if name == "mv":
            for path in sources:
                self.effects.delete(path, recursive=False)

    def _find(self, arguments: list[Value]) -> Value:
        texts = [argument.text for argument in arguments]
        root = texts[0] if texts and not texts[0].startswith("-") else "."
        names = [texts[at + 1] for at, text in enumerate(texts[:-1]) if text in ("-name", "-iname")]
        found = Value(f"{root}/{names[0] if names else '*'}")
        self.effects.read(root)
        if "-delete" in texts:
            self.effects.delete(found.text, recursive=True)
        for action in {"-exec", "-execdir"}.intersection(texts):
            command = arguments[texts.index(action) + 1 :]
            self._nested().call([found if word.text == "{}" else word for word in command], Value(""))
        return found


def _program(word: str) -> str:
    return word.rpartition("/")[2].lower().removesuffix(".exe")
