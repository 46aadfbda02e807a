// The list of an audit's runs, the worst first. Only one page of it is in the document at a time.
class RunList {
  constructor(list) {
    this.list = list;
    this.size = Number(list.dataset.size);
    this.plain = new Map(all(".item > details", list).map((details) => [details.id, details.parentElement]));
    this.ready = unpack(list.dataset.index).then((index) => this.start(index));
    one("#previous").addEventListener("click", () => this.turnTo(this.page - 1));
    one("#next").addEventListener("click", () => this.turnTo(this.page + 1));
    one("#page").addEventListener("change", ({ target }) => this.turnTo(Math.floor(target.value) - 1));
  }

  start({ rows, titles, states }) {
    this.titles = titles;
    const runs = rows.map(([name, state, alerts, risks, pack], at) => ({ at, name, state, alerts, risks, pack }));
    this.matching = this.runs = states.flatMap((state) => runs.filter((run) => run.state === state));
    this.show(0);
  }

  async filter() {
    await this.ready;
    // Without this pack, which may be a file that was not copied, runs are still found by their ids.
    if (soughtWords().length) this.words ??= await unpack(this.list.dataset.words).catch(() => []);
    const [words, state, risk] = [soughtWords(), one("#verdict").value, one("#risk").value];
    this.matching = this.runs.filter((run) => {
      if ((state && run.state !== state) || (risk && !run.risks.includes(risk))) return false;
      const text = words.length ? `${run.name} ${this.words?.[run.at] ?? ""}`.toLowerCase() : "";
      return words.every((word) => text.includes(word));
    });
    showMatches(this.matching.length, this.runs.length);
    this.show(0);
  }

  // Turns to the run that holds the element of that id, whatever the filters.
  async bring(id) {
    await this.ready;
    const number = Number(/^run-(\d+)/.exec(id)?.[1]);
    const position = () => this.matching.findIndex((run) => run.at + 1 === number);
    if (!(number >= 1 && number <= this.runs.length)) return;
    if (position() < 0) {
      clearFilters();
      await this.filter();
    }
    const page = Math.floor(position() / this.size);
    if (page !== this.page) this.show(page);
    await fill(document.getElementById(`run-${number}`));
  }

  async turnTo(page) {
    await this.ready;
    forgetLink();
    this.show(page);
    one("#runs").scrollIntoView();
  }

  show(page) {
    const pages = Math.max(1, Math.ceil(this.matching.length / this.size));
    this.page = Math.min(Math.max(page, 0), pages - 1);
    const shown = this.matching.slice(this.page * this.size, (this.page + 1) * this.size);
    this.list.replaceChildren(...shown.map((run) => this.plain.get(`run-${run.at + 1}`) ?? this.item(run)));
    Object.assign(one("#page"), { value: this.page + 1, max: pages });
    one("#pages").textContent = pages;
    one("#pager").hidden = pages === 1;
    one("#previous").ariaDisabled = this.page === 0;
    one("#next").ariaDisabled = this.page === pages - 1;
    const needed = new Set(shown.map((run) => String(run.pack)));
    for (const number of unpacked.keys()) if (!needed.has(number)) unpacked.delete(number);
    // At once, so that printing and the browser's own search find them.
    for (const details of all("details[data-pack]", this.list)) fill(details);
  }

  item({ at, name, state, alerts, risks, pack }) {
    const item = one(`#blank-${state}`).content.firstElementChild.cloneNode(true);
    const details = one("details", item);
    details.id = `run-${at + 1}`;
    if (pack !== null) details.dataset.pack = pack;
    one(".link", item).setAttribute("href", `#${details.id}`);
    one(".name", item).textContent = name;
    one(".count", item).textContent = alerts ? (alerts === 1 ? wording.alert : wording.alerts).replace("0", alerts) : "";
    one(".risks", item).textContent = risks.map((risk) => this.titles[risk]).join(", ");
    return item;
  }
}
