// The libraries that Hawtio shares with its plugins.
export const { React, router, Hawtio } = window.invoices.shared;
export const h = React.createElement;
