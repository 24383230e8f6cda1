// The marker's page. Each change is stored in the browser at once, under its answer's own key.
const $ = id => document.getElementById(id)
const { assignment, marker, questions } = JSON.parse($("packet").textContent)
const all = questions.flatMap(question => question.answers.map(one => Object.assign(one, { question })))
const PREFIX = `forestlab/${assignment}/${marker}/`
const marks = new Map()  // by token, those from this marker's earlier pages too
let place = 0, asTyped = false, isStoring = true, downloaded = 0

function read() {
  try {
    for (const key of Object.keys(localStorage).filter(key => key.startsWith(`${PREFIX}mark/`)))
      marks.set(key.split("/").pop(), JSON.parse(localStorage[key]))
    downloaded = Number(localStorage[`${PREFIX}downloaded`] ?? 0)
    place = all.findIndex(one => one.token === localStorage[`${PREFIX}place`])
  } catch {
    isStoring = false
  }
}

function store(key, text) {
  try {
    localStorage.setItem(PREFIX + key, text)
  } catch {
    isStoring = false
  }
}

const worthOf = question => question.points.map(([worth]) => worth)
const isFor = (mark, one) => mark?.answer === one.answer && mark.most === one.question.most
  && (!mark.ticks || String(mark.worth) === String(worthOf(one.question)))
const markOf = one => isFor(marks.get(one.token), one) ? marks.get(one.token) : { comment: "" }
const isMarked = one => markOf(one).score != null
const latest = () => [...marks.values()].reduce((time, mark) => Math.max(time, mark.time), 0)

function keep(token, mark) {
  marks.set(token, mark)
  store(`mark/${token}`, JSON.stringify(mark))
}

function change(parts) {
  const one = all[place], { token, answer, second, question } = one
  const time = Math.max(Date.now(), (marks.get(token)?.time ?? 0) + 1)
  const about = { answer, second, most: question.most, worth: worthOf(question), time }
  keep(token, { score: null, ticks: null, ...markOf(one), ...parts, ...about })
  showMark()
}

function setTicks(ticks) {
  const { question } = all[place]
  const sum = worthOf(question).reduce((sum, worth, n) => sum + worth * ticks[n], 0)
  change({ ticks, score: ticks.every(Boolean) ? question.most : Number(sum.toFixed(2)) })
}

function toggle(number) {
  const one = all[place], { points, most } = one.question
  if (!points.length) return number <= most && change({ ticks: null, score: number })
  if (number > points.length) return
  const ticks = markOf(one).ticks ?? points.map(() => false)
  setTicks(number ? ticks.map((ticked, n) => ticked !== (n === number - 1)) : ticks.map(() => false))
}

const paragraphs = comment => comment.split(/\n\s*\n/).map(text => text.trim()).filter(Boolean)

// The comments given on this question, in the order of their first use, so that their keys stay.
function reusable() {
  const used = all[place].question.answers.flatMap(one => paragraphs(markOf(one).comment))
  return [...new Set(used)]
}

function reuse(text) {
  if (!text) return
  const own = paragraphs(markOf(all[place]).comment)
  change({ comment: (own.includes(text) ? own.filter(one => one !== text) : [...own, text]).join("\n\n") })
}

function choice(key, isOn, act) {
  const button = Object.assign(document.createElement("button"), { className: "choice", onclick: act })
  button.setAttribute("aria-pressed", isOn)
  button.append(Object.assign(document.createElement("kbd"), { textContent: key }), document.createElement("span"))
  return button
}

function showMark() {
  const one = all[place], mark = markOf(one), own = paragraphs(mark.comment)
  if (document.activeElement !== $("score")) $("score").value = mark.score ?? ""
  if (document.activeElement !== $("comment")) $("comment").value = mark.comment
  $("points").replaceChildren(...one.question.points.map(([worth, words], n) => {
    const button = choice(n + 1, Boolean(mark.ticks?.[n]), () => toggle(n + 1))
    button.lastChild.innerHTML = words
    button.append(`+${worth}`)
    return button
  }))
  $("reused").replaceChildren(...reusable().map((text, n) => {
    const button = choice(n < 9 ? `Shift+${n + 1}` : "click", own.includes(text), () => reuse(text))
    button.lastChild.textContent = button.title = text
    return button
  }))
  const done = questions.map(question => question.answers.filter(isMarked).length)
  questions.forEach(({ title, answers }, n) => {
    $("question").options[n].text = `${title} (${done[n]} of ${answers.length})`
  })
  const unsent = latest() > downloaded ? ", not downloaded yet" : ""
  $("status").textContent = `${marker}: ${done.reduce((a, b) => a + b)} of ${all.length} marked${unsent}`
  $("alert").hidden = isStoring
  $("alert").textContent = "This browser is not keeping your marks. Download them before you close the page."
}

function say(words) {
  Object.assign($("news"), { textContent: words, hidden: !words })
}

function go(to) {
  const isNew = to !== place && all[to]?.question !== all[place].question
  const left = all.filter(one => !isMarked(one)).length
  if (to >= all.length)
    return say(left ? `That is the last answer. ${left} are unmarked: press U.`
      : "All are marked. Press D, and send the file to your instructor.")
  const one = all[place = Math.max(to, 0)], { question } = one
  say(isNew && to >= 0 ? `Now marking ${question.title}. Press Q to read the question.` : "")
  store("place", one.token)
  $("question").selectedIndex = questions.indexOf(question)
  $("place").textContent = `Answer ${question.answers.indexOf(one) + 1} of ${question.answers.length}`
  $("most").textContent = question.most
  $("elsewhere").hidden = !one.isElsewhere
  for (const part of ["task", "notes", "model"]) $(part).innerHTML = question[part]
  if (asTyped) $("answer").replaceChildren(Object.assign(document.createElement("pre"), { textContent: one.text }))
  else $("answer").innerHTML = one.html
  $("answer").focus()
  $("answer").scrollTop = 0
  showMark()
}

function nextUnmarked(from) {
  const later = all.findIndex((one, n) => n >= from && !isMarked(one))
  const found = later < 0 ? all.findIndex(one => !isMarked(one)) : later
  return found < 0 ? all.length : found
}

function download() {
  for (const one of all) if (marks.has(one.token)) marks.get(one.token).second = one.second
  const given = Object.fromEntries([...marks].filter(([, mark]) => mark.score != null))
  const file = JSON.stringify({ forestlab_marks: 1, assignment, marker, marks: given })
  const link = { href: URL.createObjectURL(new Blob([file], { type: "application/json" })) }
  Object.assign(document.createElement("a"), link, { download: `${assignment}-${marker}-marks.json` }).click()
  store("downloaded", downloaded = latest())
  say(`Send ${assignment}-${marker}-marks.json from your downloads to your instructor. You can go on marking.`)
  showMark()
}

async function load(file) {
  try {
    const sent = JSON.parse(await file.text())
    if (sent.assignment !== assignment || sent.marker !== marker) throw new Error()
    for (const [token, mark] of Object.entries(sent.marks))
      if (typeof mark.comment === "string" && mark.time > (marks.get(token)?.time ?? 0)) keep(token, mark)
    go(Math.min(nextUnmarked(0), all.length - 1))
    say(`Loaded ${file.name}. Where a mark here was newer, it stays.`)
  } catch {
    say(`${file.name} does not hold ${marker}'s marks for ${assignment}.`)
  }
}

const KEYS = {
  f() {
    const { points, most } = all[place].question
    points.length ? setTicks(points.map(() => true)) : change({ ticks: null, score: most })
  },
  0: () => toggle(0),
  s() {
    const before = all[place - 1]
    if (before?.question === all[place].question && isMarked(before)) change(markOf(before))
  },
  m: () => $("score").select(),
  x: () => change({ score: null, ticks: null }),
  c: () => $("comment").focus(),
  arrowleft: () => go(place - 1),
  arrowright: () => go(place + 1),
  enter: () => go(place + 1),
  u: () => go(nextUnmarked(place + 1)),
  q: () => $("task").toggleAttribute("hidden"),
  r: () => go(place, asTyped = !asTyped),
  d: download,
}

addEventListener("keydown", event => {
  const { target, key, code } = event
  if (target.matches("input, textarea, select")) {
    const leaves = key === "Escape" || key === "Enter" && (target === $("score") || event.ctrlKey || event.metaKey)
    if (leaves) $("answer").focus()
    return
  }
  if (event.ctrlKey || event.metaKey || event.altKey || key === "Enter" && target.matches("button")) return
  const digit = code.match(/^Digit(\d)/)?.[1] ?? key.match(/^\d$/)?.[0]  // on any keyboard's layout
  const act = !digit ? KEYS[key.toLowerCase()]
    : event.shiftKey ? () => reuse(reusable()[digit - 1]) : () => toggle(Number(digit))
  if (!act) return
  event.preventDefault()
  if (!event.repeat || key.startsWith("Arrow")) act()
})
addEventListener("click", event => {
  const key = event.target.closest("[data-key]")?.dataset.key
  if (event.detail && event.composedPath().some(one => one.tagName === "BUTTON")) $("answer").focus()
  if (key) KEYS[key]()
})
$("comment").oninput = () => change({ comment: $("comment").value })
$("score").oninput = () => {
  const text = $("score").value.trim().replace(",", "."), { most } = all[place].question
  const fits = /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= most
  change({ ticks: null, score: fits ? Number(text) : null })
  say(fits || !text ? "" : `A mark is a number from 0 to ${most}, so this answer is unmarked.`)
}
$("score").onblur = () => { $("score").value = markOf(all[place]).score ?? "" }
$("question").onchange = () => {
  const { answers } = questions[$("question").selectedIndex]
  go(all.indexOf(answers.find(one => !isMarked(one)) ?? answers[0]))
}
$("load").onclick = () => $("file").click()
$("file").onchange = () => load($("file").files[0]).then(() => { $("file").value = "" })
addEventListener("storage", ({ key, newValue }) => {  // from another tab
  if (!key?.startsWith(`${PREFIX}mark/`) || !newValue) return
  marks.set(key.split("/").pop(), JSON.parse(newValue))
  showMark()
})
addEventListener("beforeunload", event => {  // a private window forgets all when it closes
  if (latest() > downloaded) event.preventDefault()
})

$("question").append(...questions.map(() => new Option()))
read()
go(place = place >= 0 ? place : Math.min(nextUnmarked(0), all.length - 1))
