package io.sluice.engine;

import io.sluice.model.Cancellation;
import io.sluice.model.bind.Access;
import java.util.ArrayList;
import java.util.List;

/** Asks for views as the REST door does. */
abstract class ViewTestBase extends SqlTestBase {
    void view(String name, String sql) {
        views.put(name, new EngineSettings.View(sql, false, EngineSettings.Rights.CALLER));
    }

    void storedView(String name, String sql) {
        views.put(name, new EngineSettings.View(sql, true, EngineSettings.Rights.CALLER));
    }

    Answer.Rows answer(Ask ask, Access access) {
        Request plain = ask.request();
        Request request = new Request(
                plain.table(), plain.query(), plain.spelling(), access, true, plain.bypassCache(), _ -> false);
        return (Answer.Rows) engine().answer(request, new Cancellation()).join();
    }

    Reply get(Ask ask) {
        return Reply.of(answer(ask, Access.ALL));
    }

    Reply get(String view, String query) {
        return get(Ask.of(query).on(view));
    }

    Reply get(String view, String query, Access access) {
        return Reply.of(answer(Ask.of(query).on(view).cached(), access));
    }

    /** The rows of every page. */
    List<List<Object>> all(String view, String query) {
        Ask ask = Ask.of(query).on(view);
        Reply page = get(ask);
        List<List<Object>> rows = new ArrayList<>(page.rows());
        while (page.cursor().isPresent()) {
            page = get(ask.after(page));
            rows.addAll(page.rows());
        }
        return rows;
    }

    void settle() {
        Node.await(() -> engine().building() == 0);
    }
}
