// The marker's page. Each change is stored in the browser at once, under its answer's own key.
const $ = id => document.getElementById(id)
const { assignment, marker, questions } = JSON.parse($("packet").textContent)
const all = questions.flatMap(question => question.answers.map(one => Object.assign(one, { question })))
const PREFIX = `forestlab/${assignment}/${marker}/`
const marks = new Map()  // by token, those from this marker's earlier pages too
const schemes = Object.fromEntries(questions.map(({ scheme, words }) => [scheme, words]))
const undoing = []  // each change: where it was made, and the mark before it
let place = 0, asTyped = false, isStoring = true, downloaded = 0

function read() {
  try {
    for (const key of Object.keys(localStorage).filter(key => key.startsWith(`${PREFIX}mark/`)))
      marks.set(key.split("/").pop(), JSON.parse(localStorage[key]))
    Object.assign(schemes, JSON.parse(localStorage[`${PREFIX}schemes`] ?? "{}"))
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
const UNMARKED = { score: null, ticks: null, comment: "" }
const markOf = one => marks.get(one.token)?.answer === one.answer ? marks.get(one.token) : UNMARKED
const isMarked = one => markOf(one).score != null
const latest = () => [...marks.values()].reduce((time, mark) => Math.max(time, mark.time), 0)

function keep(token, mark) {
  marks.set(token, mark)
  store(`mark/${token}`, JSON.stringify(mark))
}

function set(one, parts) {
  const { token, answer, second, question } = one, { most, scheme } = question
  const time = Math.max(Date.now(), (marks.get(token)?.time ?? 0) + 1)
  keep(token, { ...markOf(one), ...parts, answer, second, most, scheme, worth: worthOf(question), time })
}

function change(parts) {
  undoing.push([place, markOf(all[place])])
  set(all[place], parts)
  showMark()
}

function ticked(question, ticks) {
  const sum = worthOf(question).reduce((sum, worth, n) => sum + worth * ticks[n], 0)
  return { ticks, score: ticks.every(Boolean) ? question.most : Math.min(Number(sum.toFixed(2)), question.most) }
}

const setTicks = ticks => change(ticked(all[place].question, ticks))

// Marks from an earlier page: ticks are added up anew, and what no longer fits is marked again.
function followChangedPoints() {
  store("schemes", JSON.stringify(schemes))
  for (const one of all.filter(isMarked)) {
    const { ticks, scheme, most, worth } = markOf(one), { question } = one
    const samePoints = most === question.most && (!ticks || String(worth) === String(worthOf(question)))
    if (!samePoints) set(one, ticks && scheme === question.scheme ? ticked(question, ticks) : { score: null, ticks: null })
    else if (ticks && scheme !== question.scheme) set(one, { ticks: null })
  }
}

function toggle(number) {
  const one = all[place], { points } = one.question
  if (!points.length) {  // so the key begins a number
    $("score").focus()
    $("score").value = number
    return $("score").oninput()
  }
  if (number > points.length) return
  const ticks = markOf(one).ticks ?? points.map(() => false)
  setTicks(number ? ticks.map((ticked, n) => ticked !== (n === number - 1)) : ticks.map(() => false))
}

const paragraphs = comment => comment.split(/\n\s*\n/).map(text => text.trim()).filter(Boolean)

// The comments given on this question. A new one comes last, so that the others keep their keys.
function reusable() {
  const { question } = all[place]
  const used = new Set(question.answers.flatMap(one => paragraphs(markOf(one).comment)))
  return question.comments = [...new Set([...question.comments ?? [], ...used])].filter(text => used.has(text))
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
  $("drawn").hidden = $("answer").textContent.replace(/\s/g, "") === one.text.replace(/\s/g, "")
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
  const given = Object.fromEntries(marks)
  const file = JSON.stringify({ forestlab_marks: 1, assignment, marker, schemes, marks: given })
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
    Object.assign(schemes, sent.schemes)
    followChangedPoints()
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
  z() {
    if (!undoing.length) return
    const [where, mark] = undoing.pop()
    set(all[where], mark)
    go(where)
  },
}

addEventListener("keydown", event => {
  const { target, key, code } = event
  const isCommand = event.ctrlKey || event.metaKey || event.altKey
  if (key === "Escape" || key === "Enter" && (isCommand || target === $("score"))) return $("answer").focus()
  const isTyping = target === $("comment") || target === $("score") && /^[\d.,]$/.test(key)
  if (isCommand || isTyping || key === "Enter" && target.matches("button, select")) return
  const digit = code.match(/^Digit(\d)/)?.[1] ?? key.match(/^\d$/)?.[0]  // on any keyboard's layout
  const act = !digit ? KEYS[key.toLowerCase()]
    : event.shiftKey ? () => reuse(reusable()[digit - 1]) : () => toggle(Number(digit))
  if (!act) return /^\p{L}$/u.test(key) && say("Press C before you type a comment. Z undoes each change.")
  event.preventDefault()
  $("answer").focus()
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
followChangedPoints()
go(place = place >= 0 ? place : Math.min(nextUnmarked(0), all.length - 1))
