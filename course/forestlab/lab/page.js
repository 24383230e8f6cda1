// Runs in JupyterLab or Notebook 7, from a cell's output. Elsewhere it does nothing.
window.forestlab ??= (() => {
  const settings = document.getElementById("jupyter-config-data")
  if (!settings) return null
  const { baseUrl, token } = JSON.parse(settings.textContent)
  const sleep = ms => new Promise(resolve => setTimeout(resolve, ms))
  const names = paths => paths.map(path => path.split("/").pop()).join(", ")
  const encoded = path => path.split("/").map(encodeURIComponent).join("/")
  const joined = (...parts) => decodeURIComponent(
    new URL(encoded(parts.filter(Boolean).join("/")), "file:///").pathname.replace(/^\/|\/$/g, ""))

  async function get(url) {
    const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" }
    if (token) headers.Authorization = `token ${token}`
    const response = await fetch(url, { headers, cache: "no-store" })
    if (!response.ok) throw new Error(response.statusText)
    return response
  }
  const api = async path => (await get(`${baseUrl}api/${encoded(path)}?no_track_activity=1`)).json()

  // The files open in this page, each with whether it has unsaved changes.
  function openHere() {
    const alone = location.pathname.slice(baseUrl.length).match(/^notebooks\/(.+)/)
    if (alone) {  // Notebook 7 shows no sign of them, but would warn before leaving.
      const leaving = Object.defineProperty(new Event("beforeunload"), "returnValue", { writable: true })
      window.dispatchEvent(leaving)
      return [[decodeURIComponent(alone[1]), Boolean(leaving.returnValue)]]
    }
    const tabs = [...document.querySelectorAll("#jp-main-dock-panel .lm-TabBar-tab")]
    const pathOf = tab => tab.title.split("\n")[1]?.replace(/^.*?[:：] ?/, "")
    return tabs.filter(pathOf).map(tab => [pathOf(tab), tab.classList.contains("jp-mod-dirty")])
  }

  const channel = new BroadcastChannel(`forestlab ${baseUrl}`)
  channel.addEventListener("message", ({ data }) => {
    if (data.ask) channel.postMessage({ answers: data.ask, open: openHere() })
  })

  // Why what is on disk may not be the latest, among the paths that `matter`; or nothing.
  async function doubt(sessions, matter) {
    const ask = Math.random(), open = []
    const listen = ({ data }) => data.answers === ask && open.push(...data.open)
    channel.addEventListener("message", listen)
    channel.postMessage({ ask })
    await sleep(250)
    channel.removeEventListener("message", listen)
    open.push(...openHere())
    const unsaved = open.filter(([path, changed]) => changed && matter(path)).map(([path]) => path)
    if (unsaved.length) return `There are unsaved changes in ${names(unsaved)}. Save them`
    const unseen = sessions
      .filter(one => one.type === "notebook" && one.kernel?.connections && matter(one.path))
      .map(one => one.path).filter(path => !open.some(([other]) => other === path))
    return unseen.length
      && `${names(unseen)} is open in another browser tab, which cannot be seen from here. Save and close it`
  }

  // Running a cell is itself an unsaved change, so press the keys that save this notebook.
  async function save(element) {
    const isShown = element.closest(".jp-NotebookPanel:not(.lm-mod-hidden)")
    if (!isShown || document.querySelector(".jp-Dialog")) return
    const mac = /Mac/.test(navigator.platform)
    const keys = { key: "s", keyCode: 83, ctrlKey: !mac, metaKey: mac, bubbles: true, cancelable: true }
    element.dispatchEvent(new KeyboardEvent("keydown", keys))
    await sleep(500)
  }

  async function download(url, name) {
    const response = await get(url), link = document.createElement("a")
    Object.assign(link, { href: URL.createObjectURL(await response.blob()), download: name }).click()
    return response
  }

  async function downloadAll(event, startPage) {
    event.preventDefault()
    const link = event.currentTarget, status = link.nextElementSibling
    status.textContent = "Packing…"
    try {
      await save(link)
      const why = await doubt(await api("sessions"), path => path !== startPage)
      const response = await download(link.href, link.download)
      const leftOut = JSON.parse(response.headers.get("Forestlab-Left-Out"))
      status.textContent = (why
        ? `○ The download may lack some work. ${why}, and click again.`
        : `Every open notebook was saved. Look for ${link.download} in your downloads.`)
        + (leftOut.length ? ` Left out: ${leftOut.join("; ")}.` : "")
    } catch {
      status.textContent = "✗ Nothing was downloaded: the server does not answer. Use File > Download."
    }
  }

  function checksum(notebook) {  // Adler-32, as in page.py
    const sources = notebook.cells.map(cell => cell.source.replaceAll("\r\n", "\n"))
    let a = 1, b = 0
    for (const byte of new TextEncoder().encode(sources.filter(text => text.trim()).join("\0")))
      b = (b + (a = (a + byte) % 65521)) % 65521
    return b * 65536 + a
  }

  // The first file under `top` that is not as it was packed.
  async function changed(top, packed, folder = "") {
    const entries = (await api(`contents/${joined(top, folder)}`)).content
    const inside = name => name.startsWith(folder) && !name.slice(folder.length).includes("/")
    const present = entries.map(entry => folder + entry.name)
    const gone = Object.keys(packed.files).find(name => inside(name) && !present.includes(name))
    if (gone) return gone
    for (const entry of entries) {
      const name = folder + entry.name, was = packed.files[name], now = Date.parse(entry.last_modified)
      if ([packed.zip, "forestlab", ...packed.leftOut].includes(name)) continue
      if (entry.type === "directory") {
        const within = await changed(top, packed, `${name}/`)
        if (within) return within
      } else if (!was || Math.abs(now - was[0]) > 2) {
        if (!was?.[1] || was[1] !== checksum((await api(`contents/${entry.path}`)).content)) return name
        was[0] = now
      }
    }
  }

  let watched
  async function watchHandIn(key, packed) {
    watched = key
    let line
    while (watched === key && !(line = document.getElementById(key))) await sleep(300)
    if (!line) return
    const [link, status] = line.children, box = line.previousElementSibling
    const plain = { className: box.className, style: box.getAttribute("style") }
    let home

    async function look() {
      const sessions = await api("sessions")
      home ??= joined(sessions.find(one => one.kernel?.id === packed.kernel).path, "..")
      const top = joined(home, packed.folder)
      const file = await changed(top, packed)
      if (file) return `${file} has changed since this was packed. Run this cell again.`
      const why = await doubt(sessions, path => !top || path.startsWith(`${top}/`))
      return why && `${why} first.`
    }

    async function show() {
      const why = await look().catch(() => "This cannot be confirmed. Save, and run this cell again.")
      const green = !why && packed.green
      link.hidden = Boolean(why)
      status.textContent = why ? `○ ${why}` : `${green ? "✓ " : ""}It holds all that you have saved, and nothing is unsaved.`
      box.className = green ? plain.className.replace("info", "passed") : plain.className
      box.setAttribute("style", plain.style + (green ? `;border-color:${green};background:${green}18` : ""))
      return !why
    }

    link.onclick = async event => {
      event.preventDefault()
      event.stopPropagation()
      if (await show()) download(`${baseUrl}files/${encoded(joined(home, packed.zip))}`, packed.zip)
    }
    await sleep(500)
    if (Date.now() - packed.shown < 60_000) await save(line)
    while (watched === key) {
      if (line.isConnected && !document.hidden) await show()
      await sleep(600)
    }
    link.hidden = true
    box.className = plain.className
    box.setAttribute("style", plain.style)
    status.textContent = "○ The work has been packed again since."
  }

  return { downloadAll, watchHandIn }
})()
