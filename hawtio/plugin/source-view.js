// Hawtio's Source tab fetches the Monaco editor from a public host unless window.monaco exists.
// Routes cannot be edited here, so this answers the tab's calls with plain read-only text.
const nothing = () => {};
const subscribe = () => ({ dispose: nothing });

function create(container, { model }) {
  const view = document.createElement('pre');
  view.style.cssText = 'height: 100%; overflow: auto; padding: 1rem; font-size: 0.875rem';
  view.tabIndex = 0;
  view.textContent = model.text;
  container.append(view);
  return {
    getModel: () => model,
    getOption: () => true,
    getValue: () => view.textContent,
    setValue: (text) => (view.textContent = text),
    focus: () => view.focus(),
    dispose: () => view.remove(),
    onDidChangeModelContent: subscribe,
    addCommand: nothing,
    layout: nothing,
    updateOptions: nothing,
    restoreViewState: nothing,
  };
}

window.monaco = {
  KeyCode: {},
  KeyMod: {},
  Uri: { parse: nothing },
  editor: {
    EditorOption: {},
    create,
    createModel: (text) => ({ text, dispose: nothing }),
    getModel: nothing,
    onDidChangeMarkers: subscribe,
    setModelLanguage: nothing,
    setTheme: nothing,
  },
};
