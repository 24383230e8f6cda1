// Shows a frame from a panel's shelf as soon as a control moves, without waiting for the kernel.
window.forestlabShelves ??= (() => {
  const clicks = new WeakMap(), watched = new WeakSet()

  function follow(panel, clicked) {
    const picture = panel.querySelector(".forestlab-picture .widget-html-content")
    const showing = picture?.querySelector("[data-key]")?.dataset.key
    if (!showing) return
    const key = [...panel.querySelectorAll("[role=slider], button")].map((control, place) => {
      if (control.tagName !== "BUTTON") return Math.round(control.getAttribute("aria-valuenow"))
      const before = Math.max(clicks.get(control) ?? 0, showing.split(",")[place])
      clicks.set(control, before + (control === clicked))
      return clicks.get(control)
    }).join()
    const frame = key !== showing && panel.querySelector(`template[data-holds="${key}"]`)
    if (frame) picture.replaceChildren(frame.content.cloneNode(true))
  }

  for (const type of ["mousedown", "touchstart", "keydown", "click"])
    document.addEventListener(type, ({ target }) => {
      const panel = target.closest?.(".forestlab-panel")
      if (!panel) return
      if (type === "click") follow(panel, target.closest("button"))
      if (watched.has(panel)) return
      watched.add(panel)
      const changes = { subtree: true, childList: true, attributeFilter: ["aria-valuenow"] }
      new MutationObserver(() => follow(panel)).observe(panel, changes)
    }, { capture: true, passive: true })
  return true
})()
