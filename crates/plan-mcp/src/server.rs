//! The protocol's side of the server.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use plan_core::{Error, ErrorCode, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest,
    CustomResult, ErrorCode as RpcCode, Implementation, ListResourceTemplatesResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, ResourceUpdatedNotificationParam, ServerCapabilities,
    ServerConfig, SubscribeRequestParams, SubscriptionFilter, UnsubscribeRequestParams,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tokio::sync::Mutex;
use tokio::task::AbortHandle;

use crate::projects::Projects;
use crate::queue::CallQueue;
use crate::subscriptions::Subscriptions;
use crate::tools::IsCancelled;
use crate::{reply, resources, tools};

const INSTRUCTIONS: &str = "\
This project keeps its plan as Markdown files in git: specs, work items, bugs, decisions, milestones and \
any types of its own. Work through it in three calls.

1. plan_next says which item is ready. When other agents share the plan, call plan_claim instead: it takes \
the item for you and returns its context. Give either that or plan_context `include` [\"all\"].
2. plan_context gives that item with its spec, dependencies, decisions and plans, in full. Read it before you \
start, in place of the files. Where something is superseded, follow its successor.
3. plan_update finishes it in one call: put every criterion that you met in `check`, with `status` \"done\" \
(\"fixed\" for a bug) and a `resolve` that says what you did. If `unmatched` is not empty, the item is not \
finished yet: call again with the exact texts. If a warning says that the resolution was not saved, put it \
in the commit message.

A project, or a format such as Backlog.md, may have other types, statuses and fields. `typeName` is an \
entity's own type, and `stage` is what its status means. plan_list with `facets` names the types and \
statuses, and a wrong one is refused with a hint. Set a project's own fields in `attrs`.

Record new work with plan_create, and link it with `source`, `parent` and `blockedBy`. When the plan \
changes, reword with plan_edit, and split, replace or drop items with plan_batch. Prefer these tools to editing \
the files, since they lock and check references; after an edit by hand, call plan_validate.

Each reply names the `root` that it used. If you have moved to another git worktree, pass that as `dir`. A \
reply that was shortened says so in `leftOut`.";

pub(crate) struct Server {
    projects: Arc<Projects>,
    calls: CallQueue,
    subscriptions: Arc<Subscriptions>,
    /// The task that follows each resource of `resources/subscribe`.
    subscribed: Mutex<HashMap<String, AbortHandle>>,
}

impl Server {
    pub(crate) fn new(dir: Option<PathBuf>, calls: CallQueue) -> Self {
        let projects = Arc::new(Projects::new(dir));
        let subscriptions = Arc::new(Subscriptions::new(projects.clone()));
        Self { projects, calls, subscriptions, subscribed: Mutex::default() }
    }
}

type Page = Option<PaginatedRequestParams>;
type Context = RequestContext<RoleServer>;

/// The requests that take parameters. The library hands one over as unknown if those do not fit.
const METHODS: &[&str] = &[
    "initialize",
    "ping",
    "resources/list",
    "resources/read",
    "resources/subscribe",
    "resources/templates/list",
    "resources/unsubscribe",
    "tools/call",
    "tools/list",
];

/// Each list fits one page, so no cursor is ever given out. An empty one means none, as in any field.
fn refuse_cursor(page: Page) -> Result<(), ErrorData> {
    match page.and_then(|page| page.cursor) {
        Some(cursor) if !cursor.is_empty() => {
            Err(ErrorData::invalid_params("the cursor is not one that this server gave", None))
        }
        _ => Ok(()),
    }
}

/// One of our errors as an error of the protocol, which carries it whole as its data.
fn protocol_error(error: &Error) -> ErrorData {
    let code = match error.code {
        ErrorCode::NotFound | ErrorCode::NoProject => RpcCode::RESOURCE_NOT_FOUND,
        ErrorCode::UnknownOperation | ErrorCode::InvalidInput | ErrorCode::AmbiguousId => {
            RpcCode::INVALID_PARAMS
        }
        _ => RpcCode::INTERNAL_ERROR,
    };
    ErrorData::new(code, error.to_string(), Some(json!(error)))
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_resources();
        ServerConfig::new(capabilities.enable_resources_subscribe().build())
            .with_server_info(Implementation::new("plangraph", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, page: Page, _: Context) -> Result<ListToolsResult, ErrorData> {
        refuse_cursor(page)?;
        Ok(ListToolsResult::with_all_items(tools::listed()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let projects = self.projects.clone();
        let call = move || {
            let arguments = request.arguments.unwrap_or_default();
            let is_cancelled: IsCancelled = Arc::new(move || context.ct.is_cancelled());
            tools::call(&projects, &request.name, arguments, is_cancelled)
        };
        let result = match self.calls.run(call).await {
            Ok(reply) if reply.is_complete => {
                CallToolResult::success(vec![ContentBlock::text(reply.text)])
            }
            Ok(reply) => CallToolResult::error(vec![ContentBlock::text(reply.text)]),
            Err(error) if error.code == ErrorCode::UnknownOperation => {
                return Err(protocol_error(&error));
            }
            Err(error) => CallToolResult::error(vec![ContentBlock::text(reply::error(&error))]),
        };
        Ok(result.into())
    }

    async fn list_resources(
        &self,
        page: Page,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        refuse_cursor(page)?;
        Ok(ListResourcesResult::with_all_items(resources::listed()))
    }

    async fn list_resource_templates(
        &self,
        page: Page,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        refuse_cursor(page)?;
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let projects = self.projects.clone();
        match self.calls.run(move || resources::read(&projects, &request.uri)).await {
            Ok(contents) => Ok(ReadResourceResult::new(contents).into()),
            Err(error) => Err(protocol_error(&error)),
        }
    }

    async fn subscribe(
        &self,
        SubscribeRequestParams { uri, .. }: SubscribeRequestParams,
        context: Context,
    ) -> Result<(), ErrorData> {
        let mut subscribed = self.subscribed.lock().await;
        if subscribed.contains_key(&uri) {
            return Ok(());
        }
        let subscriptions = self.subscriptions.clone();
        let (uris, count) = ([uri.clone()], subscribed.len());
        let follow =
            move || subscriptions.accept(&uris[0], count).map(|()| subscriptions.follow(&uris));
        let followed = self.calls.run(follow).await.map_err(|error| protocol_error(&error))?;
        let task = tokio::spawn(async move {
            let Some(mut followed) = followed else { return };
            while let Some(changed) = followed.next().await {
                for uri in changed.into_iter().map(ResourceUpdatedNotificationParam::new) {
                    let _ = context.peer.notify_resource_updated(uri).await;
                }
            }
        });
        subscribed.insert(uri, task.abort_handle());
        Ok(())
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        _: Context,
    ) -> Result<(), ErrorData> {
        if let Some(task) = self.subscribed.lock().await.remove(&request.uri) {
            task.abort();
        }
        Ok(())
    }

    /// From protocol version 2026-07-28, this and `listen` take the place of the two above.
    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut uris = Vec::new();
        for uri in requested.resource_subscriptions.iter().flatten() {
            if self.subscriptions.accept(uri, uris.len()).is_ok() {
                uris.push(uri.clone());
            }
        }
        let mut accepted = SubscriptionFilter::new();
        accepted.resource_subscriptions = Some(uris);
        Some(accepted)
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let uris = context.accepted().resource_subscriptions.as_deref().unwrap_or_default();
        let Some(mut followed) = self.subscriptions.follow(uris) else { return Ok(()) };
        let notify = async {
            while let Some(changed) = followed.next().await {
                for uri in changed {
                    let _ = context.sink().notify_resource_updated(uri).await;
                }
            }
        };
        tokio::select! {
            () = notify => Ok(()),
            () = context.cancelled() => Ok(()),
        }
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: Context,
    ) -> Result<CustomResult, ErrorData> {
        let method = request.method;
        if METHODS.contains(&method.as_str()) {
            let message = format!("the parameters of {method} are missing or have the wrong type");
            return Err(ErrorData::invalid_params(message, None));
        }
        Err(ErrorData::new(RpcCode::METHOD_NOT_FOUND, method, None))
    }
}
