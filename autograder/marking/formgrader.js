// Formgrader ignores a save that fails. This says so, and tries again until it is saved.
// `onShow` holds, by cell, what this page gives the marker to mark.
;(() => {
  const WAITING = "A mark or comment is not saved yet. Keep this page open: it is tried again " +
    "every few seconds. If this stays, see that formgrader is still running."
  const OUTDATED = "That mark was not saved, because the answer or its points have changed " +
    "since this page was opened. Reload the page."
  const unsaved = new Map()  // the latest request for each mark or comment
  const banner = document.createElement("div")
  banner.setAttribute("role", "alert")
  banner.style = "position:fixed;inset:0 0 auto;z-index:9999;padding:1em;background:#a00;color:#fff"

  $(document).ajaxSend((_, reply, request) => {
    if (request.type !== "PUT") return
    unsaved.set(request.url, request)
    const shown = onShow[JSON.parse(request.data).name]
    if (shown) reply.setRequestHeader("X-On-Show", shown)
  })
  $(document).ajaxComplete((_, reply, request) => {
    const isLatest = () => unsaved.get(request.url) === request
    if (!isLatest()) return
    if (reply.status === 200) {
      unsaved.delete(request.url)
      if (!unsaved.size) banner.remove()
      return
    }
    const isFinal = [404, 409].includes(reply.status)
    banner.textContent = isFinal ? OUTDATED : WAITING
    document.body.append(banner)
    if (!isFinal) setTimeout(() => isLatest() && $.ajax(request), 3000)
  })
  addEventListener("beforeunload", event => {
    if (banner.isConnected && banner.textContent === WAITING) event.preventDefault()
  })
})()
