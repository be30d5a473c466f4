//! The local server: the app's files, and `POST /api/NAME` for its calls.

use std::borrow::Borrow;
use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fmt, io};

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, HOST, HeaderValue, ORIGIN};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use plan_core::{Error, ErrorCode, Result};
use plan_store::Project;

use crate::calls::{self, invalid};
use crate::changes::{self, Changes};
use crate::writes::LastChange;
use crate::{Theme, assets};

const BODY_BYTES: usize = 1 << 20;
const JSON: &str = "application/json";
const HEADERS: &[(&str, &str)] = &[
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

type Response = hyper::Response<Full<Bytes>>;

/// The viewer, served on loopback for one project.
///
/// It refuses requests that name another host or come from another origin. Anyone on this machine
/// can read the plan through it, but a write needs the token in [`Server::url`].
pub struct Server {
    listener: TcpListener,
    port: u16,
    state: Arc<State>,
}

struct State {
    project: Box<dyn Borrow<Project> + Send + Sync>,
    token: String,
    css: String,
    /// The plan is watched from when the first page asks.
    changes: OnceLock<Changes>,
    last_change: LastChange,
}

impl Server {
    /// Takes a port on 127.0.0.1, or with 0 any free one. Give a `Project`, or an `Arc` of one.
    pub fn bind(
        project: impl Borrow<Project> + Send + Sync + 'static,
        port: u16,
        theme: &Theme,
    ) -> Result<Self> {
        let cannot = |cause| Error::new(ErrorCode::Io, format!("cannot use port {port}: {cause}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot)?;
        let port = listener.local_addr().map_err(cannot)?.port();
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)
            .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot make a token: {cause}")))?;
        let token = format!("{:032x}", u128::from_ne_bytes(secret));
        let css = theme.stylesheet();
        let state = State {
            project: Box::new(project),
            token,
            css,
            changes: OnceLock::new(),
            last_change: LastChange::default(),
        };
        Ok(Self { listener, port, state: Arc::new(state) })
    }

    /// The address to open. It holds this run's token, so keep it from whoever must not write.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.state.token)
    }

    /// Serves on this thread until the process ends. It returns only if it cannot start.
    pub fn run(self) -> Result<Infallible> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime
            .and_then(|runtime| runtime.block_on(self.accept()))
            .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot serve: {cause}")))
    }

    async fn accept(self) -> io::Result<Infallible> {
        self.listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        loop {
            // Running out of file descriptors passes, as idle connections time out.
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let state = self.state.clone();
            let service = service_fn(move |request| respond(state.clone(), request));
            let mut http = http1::Builder::new();
            tokio::spawn(
                http.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
            );
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("port", &self.port).finish_non_exhaustive()
    }
}

async fn respond(state: Arc<State>, request: Request<Incoming>) -> Result<Response, Infallible> {
    let path = request.uri().path().to_owned();
    Ok(match (request.method(), path.strip_prefix("/api/")) {
        _ if !is_local(request.headers()) => {
            refuse(StatusCode::FORBIDDEN, "only this server's own pages may ask it")
        }
        (&Method::POST, Some(name)) => call(state, name.to_owned(), request).await,
        (&Method::GET | &Method::HEAD, None) => file(&state, &path),
        _ => refuse(StatusCode::METHOD_NOT_ALLOWED, "files take GET, and calls take POST"),
    })
}

/// Another site can point its own name at 127.0.0.1, but cannot change `Host` or `Origin`.
/// The port is not compared with ours, so that it can be forwarded.
fn is_local(headers: &HeaderMap) -> bool {
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    matches!(name, "127.0.0.1" | "localhost")
        && port.parse::<u16>().is_ok()
        && headers.get_all(ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

fn file(state: &State, path: &str) -> Response {
    let text = match path {
        "/" => assets::get("served.html"),
        "/custom.css" => Some(state.css.as_str()),
        _ => path.strip_prefix('/').and_then(assets::get),
    };
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    match text {
        Some(text) => reply(StatusCode::OK, kind, text.to_owned()),
        None => refuse(StatusCode::NOT_FOUND, "the viewer has no such file"),
    }
}

async fn call(state: Arc<State>, name: String, request: Request<Incoming>) -> Response {
    let header = |name| request.headers().get(name).map_or(&[][..], HeaderValue::as_bytes);
    // No form can send this type, and no script from elsewhere without asking first.
    if !header(CONTENT_TYPE).starts_with(JSON.as_bytes()) {
        return refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, "a call takes application/json");
    }
    let writable = is_same(header(AUTHORIZATION), format!("Bearer {}", state.token).as_bytes());
    if calls::needs_token(&name) && !writable {
        let why = "only the link that `plan serve` printed on this run can make changes";
        return refuse(StatusCode::FORBIDDEN, why);
    }
    let Ok(body) = Limited::new(request.into_body(), BODY_BYTES).collect().await else {
        return refuse(StatusCode::PAYLOAD_TOO_LARGE, "the input is cut short, or over 1 MiB");
    };
    let Ok(input) = String::from_utf8(body.to_bytes().into()) else {
        return refuse(StatusCode::BAD_REQUEST, "the input is not UTF-8");
    };
    let outcome = if name == changes::CALL {
        Ok(state.changes.get_or_init(|| Changes::of((*state.project).borrow())).wait(&input).await)
    } else {
        let work = move || {
            calls::call((*state.project).borrow(), &state.last_change, &name, &input, writable)
        };
        tokio::task::spawn_blocking(work).await
    };
    match outcome {
        Ok(Ok(output)) => reply(StatusCode::OK, JSON, output),
        Ok(Err(error)) => fail(StatusCode::BAD_REQUEST, &error),
        Err(panic) => fail(
            StatusCode::INTERNAL_SERVER_ERROR,
            &Error::new(ErrorCode::Internal, panic.to_string()),
        ),
    }
}

/// Takes as long whichever byte differs.
fn is_same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && a.iter().zip(b).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
}

fn refuse(status: StatusCode, why: &str) -> Response {
    fail(status, &invalid(why.to_owned()))
}

fn fail(status: StatusCode, error: &Error) -> Response {
    reply(status, JSON, serde_json::json!(error).to_string())
}

fn reply(status: StatusCode, kind: &'static str, body: String) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    for &(name, value) in HEADERS.iter().chain([&("content-type", kind)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
