// A figure's own Heed, as the page sees it.
import {ref, shallowRef, watch, type ShallowRef} from "vue";
import type {Name, Progress, Reply, Request, Result} from "./calls.ts";

export class Heed {
  readonly progress = shallowRef<Progress>();
  readonly message = ref("");    // why the last call failed
  readonly broken = ref(false);  // that failure took the worker with it
  readonly attempt = ref(0);     // goes up when the reader asks to try again

  /** Calls wait for this, so that nothing is downloaded for a figure that nobody sees. */
  start!: () => void;
  private queue = new Promise<unknown>((resolve) => (this.start = () => resolve(undefined)));
  private worker?: Worker;
  private stopped = false;

  /** Calls run in order. One that fails sets `message`, and gives undefined. */
  call<N extends Name>(name: N, request: Request<N>): Promise<Result<N> | undefined> {
    const result = this.queue.then(async () => {
      if (this.stopped) return undefined;
      const reply = await this.send(name, request);
      this.message.value = "error" in reply ? reply.error : "";
      this.broken.value = "error" in reply && reply.fatal === true;
      if (this.broken.value) this.dropWorker();
      return "result" in reply ? (reply.result as Result<N>) : undefined;
    });
    this.queue = result;
    return result;
  }

  /** The result for whatever `request` returns now. Requests that come while Heed is busy give way to the last. */
  follow<N extends Name>(name: N, request: () => Request<N>): ShallowRef<Result<N> | undefined> {
    const result = shallowRef<Result<N>>();
    let busy = false, stale = false;
    watch([request, this.attempt], async () => {
      stale = true;
      if (busy) return;
      busy = true;
      while (stale) {
        stale = false;
        result.value = await this.call(name, request());
      }
      busy = false;
    }, {immediate: true});
    return result;
  }

  stop(): void {
    this.stopped = true;
    this.dropWorker();
  }

  private dropWorker(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  private send(name: Name, request: object): Promise<Reply> {
    const worker = (this.worker ??= new Worker(new URL("./worker.ts", import.meta.url), {type: "module"}));
    return new Promise((resolve) => {
      worker.onerror = () => resolve({error: "Heed could not be started; check the connection", fatal: true});
      worker.onmessage = ({data}: MessageEvent<Reply | {progress?: Progress}>) => {
        if ("progress" in data) this.progress.value = data.progress;
        else resolve(data as Reply);
      };
      worker.postMessage({name, request});
    });
  }
}
