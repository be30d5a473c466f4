//! The protocol's side of the server.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use plan_core::{Error, ErrorCode, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;

use crate::projects::Projects;
use crate::{reply, resources, tools};

const INSTRUCTIONS: &str = "\
This project keeps its plan as Markdown files in git: specs, work items, bugs, decisions and milestones. \
Work through it in three calls.

1. plan_next says which item is ready. When other agents share the plan, call plan_claim instead: it takes \
the item for you and returns its context.
2. plan_context gives that item with its spec and dependencies, in full. Read it before you start; there \
is no need to open those files.
3. plan_update finishes it in one call: put every criterion that you met in `check`, with `status` \"done\" \
(\"fixed\" for a bug) and a `resolve` that says what you did. If `unmatched` is not empty, the item is not \
finished yet: call again with the exact texts.

Record new work with plan_create, and link it with `source` and `blockedBy`. Prefer these tools to editing \
the files, since they lock and check references; after an edit by hand, call plan_validate.

Each reply names the `root` that it used. If you have moved to another git worktree, pass that as `dir`. A \
reply that was shortened says so in `leftOut`.";

pub(crate) struct Server {
    projects: Projects,
}

impl Server {
    pub(crate) fn new(dir: Option<PathBuf>) -> Self {
        Self { projects: Projects::new(dir) }
    }
}

/// Even a fault of ours costs only the one call.
fn guarded<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, "the call panicked")))
}

type Page = Option<PaginatedRequestParams>;
type Context = RequestContext<RoleServer>;

// Calls block the one thread on purpose: each takes milliseconds, and they run in the order sent.
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("plangraph", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Page, _: Context) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::listed()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let call =
            || tools::call(&self.projects, &request.name, request.arguments.unwrap_or_default());
        let result = match guarded(call) {
            Ok(reply) if reply.is_complete => {
                CallToolResult::success(vec![ContentBlock::text(reply.text)])
            }
            Ok(reply) => CallToolResult::error(vec![ContentBlock::text(reply.text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(reply::error(&error))]),
        };
        Ok(result.into())
    }

    async fn list_resources(&self, _: Page, _: Context) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(resources::listed()))
    }

    async fn list_resource_templates(
        &self,
        _: Page,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(resources::templates()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        match guarded(|| resources::read(&self.projects, &request.uri)) {
            Ok(contents) => Ok(ReadResourceResult::new(vec![contents]).into()),
            Err(error) => Err(match error.code {
                ErrorCode::NotFound => {
                    ErrorData::resource_not_found(error.to_string(), Some(json!(error)))
                }
                _ => ErrorData::internal_error(error.to_string(), Some(json!(error))),
            }),
        }
    }
}
