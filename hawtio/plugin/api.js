// The page's calls to /api.
import { React, router } from './shared.js';

const POLL_MILLIS = 3000;
const PAGE_SIZE = 50;

/** Who is looking, how many repairs have been made, and how to ask for one. */
export const Session = React.createContext();

export function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}` : '';
}

async function call(path, options) {
  const response = await fetch(`/api/${path}`, options);
  if (response.status === 401) {
    window.location.assign('/hawtio/login');
  }
  const isJson = response.headers.get('Content-Type')?.startsWith('application/json');
  const data = isJson ? await response.json() : { error: await response.text() };
  if (data.error !== undefined) {
    throw new Error(data.error);
  }
  return { data, next: response.headers.get('Link')?.match(/after=([^&>]+)>/)?.[1] };
}

export const get = async (path) => (await call(path)).data;

export async function post(path, body) {
  const headers = { 'Content-Type': 'application/json' };
  return (await call(path, { method: 'POST', headers, body: JSON.stringify(body) })).data;
}

/** The answer to a GET, asked for again after each repair and, if live, every few seconds. */
export function useAnswer(path, live = true) {
  const { repairs } = React.useContext(Session);
  const [answer, setAnswer] = React.useState({});
  React.useEffect(() => {
    let wanted = true;
    let timer;
    async function ask(first) {
      if (first || !document.hidden) {
        const result = await call(path).catch((error) => ({ error: error.message }));
        if (!wanted) return;
        setAnswer({ path, ...result });
      }
      timer = live && setTimeout(ask, POLL_MILLIS);
    }
    ask(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, live, repairs]);
  return answer.path === path ? answer : {};
}

/** As useAnswer, a page at a time. */
export function usePages(path, parameters, live = true) {
  const key = path + query(parameters);
  const [trail, setTrail] = React.useState({});
  const places = trail.key === key ? trail.places : [];
  const answer = useAnswer(path + query({ ...parameters, limit: PAGE_SIZE, after: places.at(-1) }), live);
  return {
    ...answer,
    number: places.length + 1,
    back: places.length > 0 && (() => setTrail({ key, places: places.slice(0, -1) })),
    forward: answer.next && (() => setTrail({ key, places: [...places, answer.next] })),
  };
}

/** These parameters of the page's own address, so that every view can be linked to. */
export function useFilter(...names) {
  const [parameters, setParameters] = router.useSearchParams();
  const filter = Object.fromEntries(names.map((name) => [name, parameters.get(name) ?? '']));
  return [filter, (change) => setParameters(query({ ...filter, ...change }))];
}
