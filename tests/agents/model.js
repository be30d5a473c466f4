// A scripted model on loopback that speaks the protocols of Claude Code and of Codex.
//
// A script is a function from a turn, { prompt, results, tools, schema, model, key }, to one of
//   { tool, input }   call a tool       { text }   answer       { status }   fail the request
// or, for Claude Code, to a list of tool calls to make at once. `prompt` is all the text the model was given,
// `results` holds what its tool calls returned, and `schema` is what its answer must fit.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** The text of a string, or of a list of content blocks. */
function textOf(content) {
  return typeof content === "string" ? content : (content ?? []).map((block) => block.text ?? "").join("\n");
}

const anthropic = {
  read(body) {
    const blocks = body.messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
    return {
      prompt: [body.system, ...body.messages.map(({ content }) => content)].map(textOf).join("\n"),
      results: blocks.filter(({ type }) => type === "tool_result").map(({ content }) => textOf(content)),
      tools: (body.tools ?? []).map(({ name }) => name),
      schema: body.tools?.find(({ name }) => name === "StructuredOutput")?.input_schema,
    };
  },
  events(action, id, model) {
    const usage = { input_tokens: 1000, output_tokens: 100 };
    const actions = [action].flat();
    const block = ({ tool, input, text }, index) => [
      {
        type: "content_block_start",
        index,
        content_block: tool ? { type: "tool_use", id: `toolu_${id}_${index}`, name: tool, input: {} } : { type: "text", text: "" },
      },
      {
        type: "content_block_delta",
        index,
        delta: tool ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text },
      },
      { type: "content_block_stop", index },
    ];
    return [
      { type: "message_start", message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage } },
      ...actions.flatMap(block),
      { type: "message_delta", delta: { stop_reason: actions[0].tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const openai = {
  read(body) {
    return {
      prompt: [body.instructions, ...body.input.map(({ content }) => content)].map(textOf).join("\n"),
      results: body.input.filter(({ type }) => type.endsWith("_output")).map(({ output }) => textOf(output)),
      schema: body.text?.format?.schema,
    };
  },
  events({ tool, input, text }, id) {
    // Codex has its models call tools from a line of JavaScript.
    const call = `text(await tools.${tool}(${JSON.stringify(input)}))`;
    const item = tool
      ? { type: "custom_tool_call", call_id: `call_${id}`, name: "exec", input: call }
      : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
    const usage = { input_tokens: 1000, output_tokens: 100, total_tokens: 1100 };
    return [
      { type: "response.created", response: { id: `resp_${id}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ];
  },
};

const protocols = { "/v1/messages": anthropic, "/v1/responses": openai };

/** Serves `script` until the test `t` ends. Gives the model's address and every turn it saw. */
export async function startModel(t, script) {
  const turns = [];
  const server = createServer(async (request, response) => {
    const protocol = request.method === "POST" && protocols[request.url.split("?")[0]];
    if (!protocol) return response.writeHead(404).end();
    const body = await json(request);
    const turn = { ...protocol.read(body), model: body.model, key: request.headers["x-api-key"] };
    const id = turns.push(turn);
    const action = await script(turn);
    if (action.status) {
      const error = { type: "authentication_error", message: "invalid API key" };
      response.writeHead(action.status, { "content-type": "application/json" });
      return response.end(JSON.stringify({ type: "error", error }));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol.events(action, id, body.model)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, turns };
}
