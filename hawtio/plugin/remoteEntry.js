// Hawtio loads a plugin as a Webpack remote: a global with init() and get(). This one is written
// by hand and loads plain ES modules, so nothing has to be built.
(() => {
  const here = document.currentScript.src;
  const load = (file) => import(new URL(file, here));
  let shareScope;
  const shared = async (name) => (await Object.values(shareScope[name])[0].get())();

  window.invoices = {
    init(scope) {
      shareScope = scope;
    },

    async get() {
      // The modules find Hawtio's own copies of these in shared.js.
      const [React, router, Hawtio] = await Promise.all(
        ['react', 'react-router-dom', '@hawtio/react'].map(shared),
      );
      window.invoices.shared = { React, router, Hawtio };
      const [{ Invoices }] = await Promise.all([load('invoices.js'), load('source-view.js')]);
      const plugin = () =>
        Hawtio.hawtio.addPlugin({
          id: 'invoices',
          title: 'Invoices',
          path: '/invoices',
          order: 1,
          component: Invoices,
          isActive: async () => true,
        });
      return () => ({ plugin });
    },
  };
})();
