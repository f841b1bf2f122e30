#include "fit/calibrate/fitting.h"

#include "core/statistics.h"
#include "core/threads.h"
#include "fit/calibrate/misfit.h"
#include "fit/calibrate/verdict.h"

/* A stall costs as much as a trait that is off by this many tolerances. */
static const double STALL = 8;
/* The cloud of tries shrinks by this much from the first round to the last. */
static const double SHRINKAGE = 0.25;
/* A parameter is pinned down if the values that fit about as well lie within this share of its range, to each side. */
static const double PINNED_SHARE = 0.25;
/* This share of the rounds comes after the held-out error was measured. */
static const double POLISH_SHARE = 0.3;
/* The mean desired speed is fitted no higher than a brisk walk, unless the scenario has it so already. */
static const double BRISK_M_S = 1.6, LEAST_HEADROOM = 1.05;

enum {
    JOBS_A_THREAD = 4, /* between two reports of progress */
    FIRST_JUDGING_SEED = 999000000,
};

/* One simulation. */
typedef struct {
    const ThrongSpecimen *specimen;
    ThrongSimSettings settings;
    ThrongUse use;
    bool judging; /* it runs to the end, and keeps its portrait */
    GArray *portrait, *residuals;
    bool stalled;
} Job;

typedef struct {
    ThrongFitting *fitting;
    ThrongError *error;
    int planned; /* simulations */
    Job *batch;
} Work;

/* Ranges that stay above 0 are searched by ratio. */
static double value_at(const ThrongFitRange *range, double share) {
    share = CLAMP(share, 0, 1);
    return range->least > 0 ? range->least * pow(range->most / range->least, share) : range->most * share;
}

static double share_of(const ThrongFitRange *range, double value) {
    value = CLAMP(value, range->least, range->most);
    return range->least > 0 ? log(value / range->least) / log(range->most / range->least) : value / range->most;
}

/* To three decimals, which are what the file will hold. */
static double written_value(const ThrongFitRange *range, double share) {
    return round(1000 * value_at(range, share)) / 1000;
}

static bool is_fixed(const GPtrArray *fixed, const char *name) {
    size_t length = strlen(name);
    for (guint i = 0; i < fixed->len; i++)
        if (!g_ascii_strncasecmp(fixed->pdata[i], name, length) && ((const char *)fixed->pdata[i])[length] == '=')
            return true;
    return false;
}

static double mean_desired_speed(const ThrongSpecimen *specimen) {
    ThrongSimSetup setup = {.scenario = specimen->scenario, .settings = specimen->settings, .unrecorded = true};
    setup.settings.demand.speed_factor = 1;
    ThrongError ignored;
    g_autoptr(ThrongSimulation) simulation = throng_sim_open(&setup, &ignored);
    const ThrongWorld *world = simulation ? throng_sim_world(simulation) : NULL;
    double mean_m_s = 0;
    for (int i = 0; world && i < world->agent_count; i++)
        mean_m_s += world->plans[i].speed_m_s / world->agent_count;
    return mean_m_s;
}

static ThrongGuess choose_parameters(ThrongFitting *fitting) {
    ThrongSimSettings settings = fitting->setup.specimens->settings;
    ThrongGuess start = {{0}};
    for (const ThrongFitRange *range = throng_sim_model(settings.simulation.model)->fitted;
         range->name && fitting->parameter_count < THRONG_MOST_PARAMETERS; range++) {
        if (is_fixed(fitting->setup.fixed, range->name))
            continue;
        double before = *throng_sim_number(&settings, range->name);
        ThrongFitRange own = *range;
        if (g_str_equal(own.name, "demand.speed_factor"))
            own.most = CLAMP(BRISK_M_S / fitting->speed_m_s, LEAST_HEADROOM, own.most);
        start.at[fitting->parameter_count] = share_of(&own, before);
        fitting->parameters[fitting->parameter_count++] = (ThrongParameter){.range = own, .before = before};
    }
    return start;
}

/* A guess of NULL leaves the specimen's settings as they are. */
static Job job_for(const ThrongFitting *fitting, const ThrongSpecimen *specimen, const ThrongGuess *guess, int seed,
                   ThrongUse use) {
    Job job = {.specimen = specimen, .settings = specimen->settings, .use = use};
    job.settings.simulation.seed = seed;
    for (int i = 0; guess && i < fitting->parameter_count; i++) {
        const ThrongFitRange *range = &fitting->parameters[i].range;
        *throng_sim_number(&job.settings, range->name) = written_value(range, guess->at[i]);
    }
    return job;
}

static void clear_job(void *element) {
    Job *job = element;
    g_clear_pointer(&job->portrait, g_array_unref);
    g_clear_pointer(&job->residuals, g_array_unref);
}

static GArray *jobs_new(void) {
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    g_array_set_clear_func(jobs, clear_job);
    return jobs;
}

/* Settings with which the scenario cannot be run, such as bodies too large for the crowd, leave no residuals. */
static void run_job(void *shared, int index) {
    const Work *work = shared;
    Job *job = &work->batch[index];
    ThrongError ignored;
    job->portrait =
        throng_specimen_simulate(job->specimen, &job->settings, job->use, job->judging, &job->stalled, &ignored);
    if (!job->portrait || job->judging)
        return;
    job->residuals = throng_values_new();
    throng_misfit_add(job->specimen->portraits[job->use], job->specimen->doubts, job->portrait,
                      job->specimen->window->lines_drawn, &work->fitting->setup.tolerances, job->residuals);
    throng_values_add(job->residuals, job->stalled ? STALL : 0);
    g_clear_pointer(&job->portrait, g_array_unref);
}

static bool run_jobs(Work *work, GArray *jobs) {
    const ThrongFittingSetup *setup = &work->fitting->setup;
    for (int first = 0; first < (int)jobs->len; first += JOBS_A_THREAD * setup->threads) {
        int count = MIN(JOBS_A_THREAD * setup->threads, (int)jobs->len - first);
        work->batch = &g_array_index(jobs, Job, first);
        throng_for_each(setup->threads, count, run_job, work);
        work->fitting->simulations += count;
        double done = MIN((double)work->fitting->simulations / work->planned, 1);
        if (setup->progress.report && !setup->progress.report("Fitting", done, setup->progress.user))
            return throng_fail(work->error, "interrupted; nothing was written");
    }
    return true;
}

static int fitted_specimens(const ThrongFittingSetup *setup) {
    int count = 0;
    for (int i = 0; i < setup->count; i++)
        count += !setup->specimens[i].held_out;
    return count;
}

static bool try_round(Work *work, ThrongDescent *search, bool widely, ThrongUse use) {
    const ThrongFittingSetup *setup = &work->fitting->setup;
    int tries = setup->settings.tries * (widely ? 2 : 1), fitted = fitted_specimens(setup);
    ThrongAttempt *attempts = throng_descent_propose(search, tries, widely);
    g_autoptr(GArray) jobs = jobs_new();
    for (int i = 0; i < tries; i++)
        for (const ThrongSpecimen *specimen = setup->specimens; specimen < setup->specimens + setup->count; specimen++)
            g_array_append_vals(jobs,
                                (Job[]){job_for(work->fitting, specimen, &attempts[i].guess, attempts[i].seed, use)},
                                !specimen->held_out);
    if (!run_jobs(work, jobs))
        return false;
    for (int i = 0; i < tries; i++) {
        attempts[i].residuals = throng_values_new();
        for (int k = 0; k < fitted && attempts[i].residuals; k++) {
            const GArray *own = g_array_index(jobs, Job, i * fitted + k).residuals;
            if (own)
                g_array_append_vals(attempts[i].residuals, own->data, own->len);
            else
                g_clear_pointer(&attempts[i].residuals, g_array_unref);
        }
    }
    return true;
}

static bool take_steps(Work *work, ThrongDescent *search, int rounds, ThrongUse use) {
    for (int round = 0; round < rounds; round++) {
        if (!try_round(work, search, false, use))
            return false;
        throng_descent_step(search, pow(SHRINKAGE, 1.0 / work->fitting->setup.settings.rounds));
    }
    return true;
}

static void clear_showing(void *showing) {
    g_clear_pointer(&((ThrongShowing *)showing)->mean, g_array_unref);
}

static ThrongShowing pool_jobs(const Job *jobs, int count) {
    ThrongShowing showing = {.specimen = jobs->specimen, .use = jobs->use};
    for (int i = 0; i < count; i++) {
        showing.stalled += jobs[i].stalled;
        if (!jobs[i].portrait)
            return showing;
    }
    g_autofree const ThrongTrait **runs = g_new(const ThrongTrait *, count);
    showing.mean = throng_traits_new(0);
    for (guint trait = 0; trait < jobs->portrait->len; trait++) {
        for (int i = 0; i < count; i++)
            runs[i] = throng_portrait_trait(jobs[i].portrait, trait);
        throng_traits_pool(showing.mean, runs, count);
    }
    return showing;
}

/* Simulates the specimens that are held out, or the others, with seeds that the search never saw. NULL if interrupted.
 */
static GArray *show(Work *work, const ThrongGuess *guess, bool held_out, ThrongUse use) {
    const ThrongFittingSetup *setup = &work->fitting->setup;
    int seeds = setup->settings.seeds;
    g_autoptr(GArray) jobs = jobs_new();
    for (const ThrongSpecimen *specimen = setup->specimens; specimen < setup->specimens + setup->count; specimen++) {
        for (int seed = 0; seed < seeds && specimen->held_out == held_out; seed++) {
            Job job = job_for(work->fitting, specimen, guess, FIRST_JUDGING_SEED + seed, use);
            job.judging = true;
            g_array_append_val(jobs, job);
        }
    }
    if (!run_jobs(work, jobs))
        return NULL;
    GArray *showings = g_array_new(FALSE, FALSE, sizeof(ThrongShowing));
    g_array_set_clear_func(showings, clear_showing);
    for (guint first = 0; first < jobs->len; first += seeds)
        g_array_append_vals(showings, (ThrongShowing[]){pool_jobs(&g_array_index(jobs, Job, first), seeds)}, 1);
    return showings;
}

/* Infinite if a run stalled or failed. */
static double misfit_of(const GArray *showings, const ThrongValidationSettings *tolerances) {
    g_autoptr(GArray) residuals = throng_values_new();
    int traits = 0;
    for (guint i = 0; i < showings->len; i++) {
        const ThrongShowing *showing = &g_array_index(showings, ThrongShowing, i);
        const GArray *observed = showing->specimen->portraits[showing->use];
        if (showing->stalled || !showing->mean)
            return INFINITY;
        throng_misfit_add(observed, showing->specimen->doubts, showing->mean, showing->specimen->window->lines_drawn,
                          tolerances, residuals);
        for (guint k = 0; k < observed->len; k++)
            traits += throng_misfit_uses(throng_portrait_trait(observed, k));
    }
    return sqrt(throng_sum_of_squares(residuals) / MAX(traits, 1));
}

/* A set of parameters that the search offers, with how it did on fresh seeds. */
typedef struct {
    ThrongGuess guess;
    GArray *showings;
    double misfit;
} Candidate;

static void clear_candidate(void *candidate) {
    g_array_unref(((Candidate *)candidate)->showings);
}

static bool consider(Work *work, const ThrongGuess *guess, GArray *candidates) {
    GArray *showings = show(work, guess, false, THRONG_USE_ALL);
    if (showings)
        g_array_append_vals(candidates,
                            &(Candidate){*guess, showings, misfit_of(showings, &work->fitting->setup.tolerances)}, 1);
    return showings;
}

static int by_misfit(const void *a, const void *b) {
    double first = ((const Candidate *)a)->misfit, second = ((const Candidate *)b)->misfit;
    return (first > second) - (first < second);
}

/* The checks that the guess fails on the specimens that were fitted. NULL on an error. */
static GPtrArray *judge(Work *work, const ThrongGuess *guess) {
    const ThrongFittingSetup *setup = &work->fitting->setup;
    g_autoptr(GPtrArray) failed = g_ptr_array_new_with_free_func(g_free);
    for (const ThrongSpecimen *specimen = setup->specimens; specimen < setup->specimens + setup->count; specimen++) {
        Job job = job_for(work->fitting, specimen, guess, FIRST_JUDGING_SEED, THRONG_USE_ALL);
        if (!specimen->held_out &&
            !throng_specimen_judge(specimen, &job.settings, &setup->tolerances, setup->threads, failed, work->error))
            return NULL;
    }
    return g_steal_pointer(&failed);
}

static void settle(ThrongFitting *fitting, const ThrongGuess *best, const ThrongGuess *leeway) {
    for (int i = 0; i < fitting->parameter_count; i++) {
        ThrongParameter *parameter = &fitting->parameters[i];
        parameter->value = written_value(&parameter->range, best->at[i]);
        parameter->low = value_at(&parameter->range, best->at[i] - leeway->at[i]);
        parameter->high = value_at(&parameter->range, best->at[i] + leeway->at[i]);
        parameter->pinned = leeway->at[i] <= PINNED_SHARE;
    }
}

/* Of the search's end, its middle and its start, the one that fails the fewest of validate's checks, and among equals
 * the closest. A noisy search can end a little off, and can trade a check that passed for a better mean. */
static bool choose(Work *work, const ThrongDescent *search, const ThrongGuess *midway, ThrongGuess *best) {
    ThrongFitting *fitting = work->fitting;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    fitting->before = show(work, NULL, false, THRONG_USE_ALL);
    if (!fitting->before || !consider(work, &search->centre, candidates) || !consider(work, midway, candidates))
        return false;
    fitting->misfit_before = misfit_of(fitting->before, &fitting->setup.tolerances);
    g_array_append_vals(candidates, &(Candidate){search->prior, g_array_ref(fitting->before), fitting->misfit_before},
                        1);
    g_array_sort(candidates, by_misfit);
    for (guint i = 0; i < candidates->len && (!fitting->failed || fitting->failed->len); i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (isinf(candidate->misfit))
            break;
        g_autoptr(GPtrArray) failed = judge(work, &candidate->guess);
        if (!failed)
            return false;
        if (fitting->failed && failed->len >= fitting->failed->len)
            continue;
        g_clear_pointer(&fitting->failed, g_ptr_array_unref);
        g_clear_pointer(&fitting->after, g_array_unref);
        fitting->failed = g_steal_pointer(&failed);
        fitting->after = g_array_ref(candidate->showings);
        fitting->misfit = candidate->misfit;
        *best = candidate->guess;
    }
    return fitting->after ||
           throng_fail(work->error,
                       "%s: the simulation stalls with the best parameters that were found, and with those it began "
                       "with; run `throng simulate` to see where, and check the walls and exits there",
                       fitting->setup.specimens->observed->name);
}

static bool fit(Work *work, ThrongGuess start) {
    ThrongFitting *fitting = work->fitting;
    const ThrongFittingSetup *setup = &fitting->setup;
    bool by_blocks = fitted_specimens(setup) == setup->count;
    int polish = (int)ceil(POLISH_SHARE * setup->settings.rounds);
    ThrongUse use = by_blocks ? THRONG_USE_FITTED : THRONG_USE_ALL;
    g_auto(ThrongDescent) search =
        throng_descent_new(fitting->parameter_count, start, setup->specimens->settings.simulation.seed);
    if (!try_round(work, &search, true, use))
        return false;
    throng_descent_jump(&search);
    if (!take_steps(work, &search, setup->settings.rounds - polish, use))
        return false;
    ThrongGuess midway = search.centre, leeway = throng_descent_leeway(&search), best = start;
    if (by_blocks) {
        fitting->held_out = show(work, &midway, false, THRONG_USE_HELD_OUT);
        throng_descent_forget(&search);
    }
    if ((by_blocks && !fitting->held_out) || !take_steps(work, &search, polish, THRONG_USE_ALL) ||
        !choose(work, &search, &midway, &best))
        return false;
    settle(fitting, &best, &leeway);
    if (!by_blocks)
        fitting->held_out = show(work, &best, true, THRONG_USE_ALL);
    return fitting->held_out;
}

ThrongFitting *throng_fitting_new(const ThrongFittingSetup *setup, ThrongError *error) {
    g_autoptr(ThrongFitting) fitting = g_new(ThrongFitting, 1);
    *fitting = (ThrongFitting){.setup = *setup, .misfit = INFINITY};
    fitting->speed_m_s = mean_desired_speed(setup->specimens);
    ThrongGuess start = choose_parameters(fitting);
    if (!fitting->parameter_count) {
        throng_misuse(error, "--set fixes every parameter of the model, which leaves nothing to fit");
        return NULL;
    }
    ThrongFittingSettings settings = setup->settings;
    int fitted = fitted_specimens(setup), held_out = fitted < setup->count ? setup->count - fitted : fitted;
    Work work = {fitting, error,
                 ((settings.rounds + 2) * settings.tries + 3 * settings.seeds) * fitted + held_out * settings.seeds,
                 NULL};
    return fit(&work, start) ? g_steal_pointer(&fitting) : NULL;
}

void throng_fitting_free(ThrongFitting *fitting) {
    if (!fitting)
        return;
    g_clear_pointer(&fitting->before, g_array_unref);
    g_clear_pointer(&fitting->after, g_array_unref);
    g_clear_pointer(&fitting->held_out, g_array_unref);
    g_clear_pointer(&fitting->failed, g_ptr_array_unref);
    g_free(fitting);
}
